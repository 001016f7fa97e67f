import { fs } from "../files/fs.ts";

const [NAME, UID, HOME] = [0, 2, 5];

let accounts: string[][] | undefined;

function readAccounts(): string[][] {
  try {
    const lines = fs().readFileSync("/etc/passwd", "utf8").split("\n");
    return lines.map((line) => line.split(":"));
  } catch {
    return [];
  }
}

/** The empty name is this process's user. Only /etc/passwd is read, since `getpwnam` may wait for a network. */
export function homeOfUser(name: string): string | undefined {
  const [field, wanted] = name === "" ? [UID, String(process.getuid?.())] : [NAME, name];
  const find = (): string | undefined => accounts?.find((account) => account[field] === wanted)?.[HOME];
  if (find() === undefined) accounts = readAccounts();
  return find();
}
