import { system } from "../../os/ffi/system.ts";
import { adopt } from "../../os/ipc/descriptor.ts";
import { raiseSoftLimits } from "../../os/process/limits.ts";
import { leadOwnSession } from "../../os/process/self.ts";
import { CHILD_SERVER } from "../../protocol/roles.ts";
import { Keeper } from "./keeper.ts";

const STDIN = 0;

/** A keeper finds its link to the server on standard input. */
export function runKeeper(): void {
  leadOwnSession();
  system.adoptOrphans();
  raiseSoftLimits();
  const childPid = Number(process.env[CHILD_SERVER]) || undefined;
  delete process.env[CHILD_SERVER];
  new Keeper(adopt(STDIN), childPid);
}
