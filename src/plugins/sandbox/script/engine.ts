import { readFileSync } from "node:fs";
import wasmFile from "quickjs-wasi/quickjs.wasm" with { type: "file" };

let compiled: Promise<WebAssembly.Module> | undefined;

/** QuickJS, compiled once for each thread that runs a script. */
export function engine(): Promise<WebAssembly.Module> {
  compiled ??= WebAssembly.compile(readFileSync(wasmFile));
  return compiled;
}
