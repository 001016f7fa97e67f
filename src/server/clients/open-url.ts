import { failed } from "../../base/errors.ts";
import type { Loop } from "../../os/loop/loop.ts";
import { type Job, runProgram } from "../../os/process/run.ts";
import { isOverSsh } from "../alerts/clipboard.ts";
import type { AttachedClient } from "./attached-client.ts";

/** xdg-open may run for as long as the browser that it has started, which must never be killed. */
const NO_LIMIT_MS = Number.POSITIVE_INFINITY;

/** Undefined if the user is not at this machine's desktop. */
function desktopOpener(env: Job["env"]): string[] | undefined {
  if (isOverSsh(env)) return undefined;
  if (process.platform === "darwin") return ["open"];
  return env.DISPLAY || env.WAYLAND_DISPLAY ? ["xdg-open"] : undefined;
}

/** Opens a URL in a client's browser. Returns undefined if it has none here, and otherwise the opener's outcome. */
export function openUrl(loop: Loop, { client, env }: AttachedClient, url: string): Promise<void> | undefined {
  const own = client.config.options.open_command?.split(" ").filter((word) => word !== "");
  const command = client.isWeb ? undefined : own?.length ? own : desktopOpener(env);
  if (!command) return undefined;
  return runProgram(loop, { argv: [...command, url], cwd: "/", env, input: "", limitMs: NO_LIMIT_MS }).then((fault) => {
    if (fault) throw failed(`Cannot open the URL: ${command[0]} ${fault}`);
  });
}
