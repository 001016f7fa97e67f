import { existsSync } from "node:fs";
import { extname } from "node:path";

/** Whether a layout is named by its file, and not looked up in a folder. */
export function isLayoutPath(name: string): boolean {
  return name.includes("/") || extname(name) !== "";
}

export function findLayoutFile(path: string): string {
  const longer = `${path}.kdl`;
  // `--layout ./work` means work.kdl even beside a folder called work.
  const takesLonger = (!existsSync(path) || existsSync(`${path}/`)) && existsSync(longer);
  return takesLonger ? longer : path;
}

export function swapFileOf(path: string): string {
  return `${path.slice(0, path.length - extname(path).length)}.swap.kdl`;
}
