import { cpSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { files } from "../../package.json";
import { type Home, PROJECT_ROOT } from "../support/index.ts";

/** What the package holds when it comes from a repository, where nothing has been compiled. */
export const PACKAGE_SOURCES = [...files.filter((path) => !path.startsWith("dist/")), "package.json"];

/** Copies these files and folders of the project into a folder of the home, and returns that folder. */
export function copyProject(home: Home, folder: string, paths: string[]): string {
  const root = home.mkdir(folder);
  for (const path of paths) cpSync(join(PROJECT_ROOT, path), join(root, path), { recursive: true });
  return root;
}

export function shareDependencies(root: string): void {
  symlinkSync(join(PROJECT_ROOT, "node_modules"), join(root, "node_modules"));
}
