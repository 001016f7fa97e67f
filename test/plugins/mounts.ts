import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { createSharedWords } from "../../src/plugins/sandbox/shared-words.ts";
import { errnoOf } from "../../src/plugins/sandbox/wasi/file-error.ts";

/** Four mounts, with `outside/secret` beside them. The plugin's own three lie in a hidden folder of `/host`. */
export function createMounts() {
  const root = realpathSync(mkdtempSync("/tmp/girih-mounts-"));
  const at = (path: string) => join(root, path);
  const folder = (path: string) => mkdirSync(at(path), { recursive: true }) && at(path);
  const write = (path: string, text = "") => {
    folder(dirname(path));
    writeFileSync(at(path), text);
  };
  const [host, data, cache, tmp] = ["host", "host/.state/data", "host/.state/cache", "host/.state/tmp"].map(folder);
  write("outside/secret", "secret");
  return {
    at,
    folder,
    write,
    link: (path: string, target: string) => symlinkSync(target, at(path)),
    mounts: {
      host: host!,
      data: data!,
      cache: cache!,
      tmp: tmp!,
      hidden: [at("host/.state"), at("host/.config/girih")],
    },
    shared: createSharedWords(),
    [Symbol.dispose]: () => rmSync(root, { recursive: true }),
  };
}

/** The name of the error that `work` fails with. */
export function outcome(work: () => unknown): string {
  try {
    work();
    return "done";
  } catch (error) {
    return errnoOf(error) ?? String(error);
  }
}
