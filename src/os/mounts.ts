import { fs } from "./fs.ts";

/** File systems that wait for a program or another machine. */
const REMOTE_TYPE = /^(fuse|nfs|cifs|smb|9p|virtiofs|ceph|afs|lustre|gpfs|beegfs|autofs|vboxsf)/;

/** The innermost remote mount that a path is spelled to be in, given the text of /proc/self/mounts. */
export function remoteMountIn(table: string, path: string): string | undefined {
  let innermost = { point: "", type: "" };
  for (const line of table.split("\n")) {
    const [, escaped = "", type = ""] = line.split(" ");
    const point = escaped.replace(/\\([0-7]{3})/g, (_, octal) => String.fromCharCode(Number.parseInt(octal, 8)));
    if (point.length >= innermost.point.length && `${path}/`.startsWith(`${point}/`)) innermost = { point, type };
  }
  return REMOTE_TYPE.test(innermost.type) ? innermost.point : undefined;
}

/** The network or FUSE mount that a path is spelled to be in. It does not touch the path, and so follows no link. */
export function remoteMountOf(path: string): string | undefined {
  if (process.platform === "darwin") return /^\/Volumes\/[^/]+/.exec(path)?.[0];
  try {
    return remoteMountIn(fs().readFileSync("/proc/self/mounts", "utf8"), path);
  } catch {
    return undefined;
  }
}
