let loaded: typeof import("node:fs") | undefined;

/** `node:fs`, for modules that every command loads. Importing it would add 0.5 ms to the commands that never use it. */
export function fs(): typeof import("node:fs") {
  loaded ??= require("node:fs") as typeof import("node:fs");
  return loaded;
}
