import { bind } from "../ffi/libc.ts";
import { system } from "../ffi/system.ts";
import { fs } from "../files/fs.ts";

const MAX_ANCESTORS = 64;

export interface Ancestor {
  pid: number;
  argv: readonly string[];
}

function parentOnMacos(pid: number): number {
  const PROC_PIDT_SHORTBSDINFO = 13;
  const libc = bind({ proc_pidinfo: { args: ["i32", "i32", "u64", "ptr", "i32"], returns: "i32" } });
  // struct proc_bsdshortinfo begins with the pid and the parent's.
  const info = new Uint32Array(16);
  return libc.proc_pidinfo(pid, PROC_PIDT_SHORTBSDINFO, 0, info, info.byteLength) > 0 ? info[1]! : 0;
}

function parentOnLinux(pid: number): number {
  try {
    // The state and the parent follow the name, which is in brackets and may contain any character.
    const stat = fs().readFileSync(`/proc/${pid}/stat`, "latin1");
    return Number(stat.slice(stat.lastIndexOf(")")).split(" ")[2]);
  } catch {
    return 0;
  }
}

/** This process's parent, then that one's parent, and so on as far as they can be seen. */
export function* ancestors(): Generator<Ancestor, void> {
  const parentOf = process.platform === "darwin" ? parentOnMacos : parentOnLinux;
  for (let pid = process.ppid, count = 0; pid > 0 && count < MAX_ANCESTORS; pid = parentOf(pid), count++)
    yield { pid, argv: system.argumentsOf(pid) ?? [] };
}
