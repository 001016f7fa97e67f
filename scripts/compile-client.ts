// Usage: bun scripts/compile-client.ts [OUTDIR]
// Emits `girih/client` as JavaScript for Node, with type declarations: into dist/client unless told otherwise.

import { mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { compilerOptions } from "../tsconfig.json";
import { entrySource, resultsSource } from "./client-source.ts";

/** An installed girih lacks Bun's types, so it cannot be checked; its declarations can still be inferred. */
const TSCONFIG = { compilerOptions: { ...compilerOptions, types: [], noCheck: true } };

/** Declarations come out in a tree that mirrors this machine's folders. One of the source is named FOLDER-FILE. */
function flatName(path: string): string {
  return dirname(path) === "." ? path : `${basename(dirname(path))}-${basename(path)}`;
}

function flatten(path: string, declarations: string): string {
  return declarations.replace(/"(\.\.?\/[^"]*\.js)"/g, (_, to: string) => `"./${flatName(join(dirname(path), to))}"`);
}

/** Each file is renamed into place, so that nobody reads half of one and several builds can run at once. */
async function compileClient(outdir: string): Promise<void> {
  mkdirSync(outdir, { recursive: true });
  const staging = mkdtempSync(join(outdir, ".compile-"));
  const publish = (name: string, text: string): void => {
    writeFileSync(join(staging, name), text);
    renameSync(join(staging, name), join(outdir, name));
  };
  try {
    writeFileSync(join(staging, "tsconfig.json"), JSON.stringify(TSCONFIG));
    writeFileSync(join(staging, "index.ts"), entrySource());
    writeFileSync(join(staging, "results.ts"), await resultsSource());
    const build = Bun.spawnSync([process.execPath, "build", "index.ts", "--dts", "--target=node", "--outdir=out"], {
      cwd: staging,
    });
    if (!build.success) throw new Error(build.stderr.toString().trim() || `Stopped by ${build.signalCode}.`);
    const read = (path: string): string => readFileSync(join(staging, "out", path), "utf8");
    for (const path of new Bun.Glob("**/*.d.ts").scanSync({ cwd: join(staging, "out"), dot: true }))
      publish(flatName(path), flatten(path, read(path)));
    // The bundler heads each module with its path on this machine.
    publish("index.js", read("index.js").replace(/^\/\/ .*\.ts\n/gm, ""));
  } finally {
    rmSync(staging, { recursive: true, force: true });
  }
}

await compileClient(resolve(process.argv[2] ?? join(import.meta.dir, "../dist/client")));
