import { bind } from "../ffi/libc.ts";
import { fs } from "../files/fs.ts";

const MAX_ANCESTORS = 64;

export interface Ancestor {
  pid: number;
  argv: readonly string[];
}

/** What the system says of a process. Undefined if it has ended, or is hidden. */
type Inspected = { parent: number; argv: readonly string[] } | undefined;

function inspectOnMacos(pid: number): Inspected {
  const PROC_PIDT_SHORTBSDINFO = 13;
  const { system }: typeof import("../ffi/system.ts") = require("../ffi/system.ts");
  const libc = bind({ proc_pidinfo: { args: ["i32", "i32", "u64", "ptr", "i32"], returns: "i32" } });
  // struct proc_bsdshortinfo begins with the pid and the parent's.
  const info = new Uint32Array(16);
  if (libc.proc_pidinfo(pid, PROC_PIDT_SHORTBSDINFO, 0, info, info.byteLength) <= 0) return undefined;
  return { parent: info[1]!, argv: system.argumentsOf(pid) ?? [] };
}

/** Every command in a pane comes here, so it does without `system`, whose functions take time to bind. */
function inspectOnLinux(pid: number): Inspected {
  try {
    // The state and the parent follow the name, which is in brackets and may contain any character.
    const stat = fs().readFileSync(`/proc/${pid}/stat`, "latin1");
    const argv = fs().readFileSync(`/proc/${pid}/cmdline`, "latin1").split("\0");
    return { parent: Number(stat.slice(stat.lastIndexOf(")")).split(" ")[2]), argv };
  } catch {
    return undefined;
  }
}

/** This process's parent, then that one's parent, and so on as far as they can be seen. */
export function* ancestors(): Generator<Ancestor, void> {
  const inspect = process.platform === "darwin" ? inspectOnMacos : inspectOnLinux;
  for (let pid = process.ppid, count = 0; pid > 0 && count < MAX_ANCESTORS; count++) {
    const seen = inspect(pid);
    if (!seen) return;
    yield { pid, argv: seen.argv };
    pid = seen.parent;
  }
}
