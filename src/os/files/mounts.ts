import { dirname } from "node:path";
import { fs } from "./fs.ts";

/** File systems that wait for a program or another machine. */
const REMOTE_TYPE = /^(fuse|nfs|cifs|smb|9p|virtiofs|ceph|afs|lustre|gpfs|beegfs|autofs|vboxsf)/;

/** Whether each mount point is remote, from the text of /proc/self/mounts. */
export function parseMounts(table: string): Map<string, boolean> {
  const mounts = table.split("\n").map((line) => {
    const [, escaped = "", type = ""] = line.split(" ");
    const point = escaped.replace(/\\([0-7]{3})/g, (_, octal) => String.fromCharCode(Number.parseInt(octal, 8)));
    return [point, REMOTE_TYPE.test(type)] as const;
  });
  return new Map(mounts);
}

/** Empty where the system has no such table. */
export function readMounts(): Map<string, boolean> {
  try {
    return parseMounts(fs().readFileSync("/proc/self/mounts", "utf8"));
  } catch {
    return new Map();
  }
}

/** The network or FUSE mount that a path is spelled to be in. It does not touch the path, and so follows no link. */
export function remoteMountOf(path: string, mounts: ReadonlyMap<string, boolean> = readMounts()): string | undefined {
  if (mounts.size === 0) return /^\/Volumes\/[^/]+/.exec(path)?.[0];
  let point = path;
  while (!mounts.has(point) && point !== dirname(point)) point = dirname(point);
  return mounts.get(point) ? point : undefined;
}
