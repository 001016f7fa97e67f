import { basename } from "node:path";
import { bool, bytes, message, type Shape, text, uint } from "../../../protocol/shape.ts";
import { textWidth, truncateToWidth } from "../../../vt/width.ts";
import { checkJson } from "../../api/check.ts";
import type { GuestSpec } from "../contract.ts";
import { type Confined, kindOf } from "../wasi/confined.ts";
import { errnoOf } from "../wasi/file-error.ts";
import type { Components } from "./inside.ts";
import type * as Library from "./library.d.ts";

type Offered = Omit<typeof Library, keyof Components | "redraw">;

/** A function whose arguments come from a plugin, and are checked before it runs. */
export function checked<const Args extends readonly unknown[], Result>(
  shapes: { [Place in keyof Args]: Shape<Args[Place]> },
  run: (...args: Args) => Result,
): (...args: unknown[]) => Result {
  return (...args) => run(...(shapes.map((shape, place) => checkJson(shape, args[place])) as unknown as Args));
}

function fileInfo(files: Confined, path: string): ReturnType<typeof Library.fileInfo> {
  try {
    const stats = files.stat(path);
    return { name: basename(path), kind: kindOf(stats), size: stats.size, modified: Math.floor(stats.mtimeMs) };
  } catch (error) {
    if (errnoOf(error) === "ENOENT" || errnoOf(error) === "ENOTDIR") return undefined;
    throw error;
  }
}

/** The functions of `girih/plugin` that run outside QuickJS, and need nothing of the server. */
export function offeredFunctions(files: Confined, environment: () => GuestSpec["env"]): Offered {
  return {
    environment,
    textWidth: checked([text], textWidth),
    truncate: checked([text, uint], truncateToWidth),
    decodeText: checked([bytes], (given) => new TextDecoder().decode(given)),
    encodeText: checked([text], (given) => new TextEncoder().encode(given)),
    readFile: checked([text], (path) => files.read(path).toString()),
    writeFile: checked([text, text, message({ append: [1, bool] })], (path, content, { append }) =>
      files.write(path, content, append),
    ),
    listFolder: checked([text], (path) => files.list(path)),
    fileInfo: checked([text], (path) => fileInfo(files, path)),
    makeFolder: checked([text], (path) => files.makeFolder(path)),
    moveFile: checked([text, text], (from, to) => files.rename(from, to)),
    removeFile: checked([text], (path) => files.remove(path)),
  };
}
