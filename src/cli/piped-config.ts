import { invalid } from "../base/errors.ts";
import { namesDescriptor } from "../os/files/descriptor-path.ts";
import { reasonOf } from "../os/files/files.ts";
import { fs } from "../os/files/fs.ts";
import { replacePrivateFile } from "../os/files/replace-file.ts";
import { createRuntimeFolder } from "../storage/paths.ts";

/** A pipe can be read only once. */
const copies = new Map<string, string>();

/**
 * A path at which a server finds the config that `path` gives this process. The server reads its config again after
 * a crash or an upgrade, so what comes from a pipe or a descriptor is copied to a private file.
 */
export function lastingConfigPath(path: string): string {
  if (!namesDescriptor(path) && !(fs().existsSync(path) && fs().statSync(path).isFIFO())) return path;
  return copies.getOrInsertComputed(path, () => {
    let bytes: Buffer;
    try {
      bytes = fs().readFileSync(path === "/dev/stdin" ? 0 : path);
    } catch (error) {
      throw invalid(`Cannot read ${path}: ${reasonOf(error)}.`);
    }
    const copy = `${createRuntimeFolder()}/piped-${Bun.SHA256.hash(bytes, "hex")}.kdl`;
    replacePrivateFile(copy, bytes);
    return copy;
  });
}
