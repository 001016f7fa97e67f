import { system } from "../../os/ffi/system.ts";
import { groupOf, leaderOf } from "../../os/process/process-ids.ts";
import type { ProcessSummary } from "../../session/ports.ts";

/** Undefined if the process has ended. */
export function summarizeProcess(pid: number): ProcessSummary | undefined {
  if (!system.isRunning(pid)) return undefined;
  const argv = system.argumentsOf(pid);
  return {
    argv,
    name: argv?.[0] ?? system.nameOf(pid),
    job: groupOf(pid),
    leader: leaderOf(pid),
    controlsJobs: system.controlsJobs(pid),
    isPiped: system.isPipe(pid, 1),
    children: system.childrenOf(pid),
  };
}
