import { writeFileSync } from "node:fs";
import loadWabt from "wabt";

const wabt = await loadWabt();

const FEATURES = {
  exceptions: true,
  tail_call: true,
  threads: true,
  multi_memory: true,
  memory64: true,
  relaxed_simd: true,
};

/** Assembles WebAssembly's text format. */
export function assemble(text: string): Uint8Array {
  const module = wabt.parseWat("fixture.wat", text, FEATURES);
  try {
    return new Uint8Array(module.toBinary({}).buffer);
  } finally {
    module.destroy();
  }
}

/** What the functions of a plugin can do. Each gives instructions, which can be mixed with others in text format. */
export interface Steps {
  print(text: string): string;
  log(text: string): string;
  /** Sends a command, given as its protobuf. */
  send(command: Iterable<number>): string;
  /** Reads the input (a configuration, an event or a reply) and keeps it, as the line of numbers that it came in. */
  read: string;
  /** Prints what `read` last kept. */
  printRead: string;
  /** Sends what `read` last kept, as a command. */
  sendRead: string;
  spin: string;
  trap: string;
  /** Grows its memory until that fails, then traps as an allocator would. */
  hog: string;
  /** Prints for ever. */
  flood: string;
}

/** The bodies of a plugin's exports. `update` and `pipe` ask for a render, unless they return 0 themselves. */
export interface PluginSource {
  start?: string;
  load?: string;
  update?: string;
  /** Without it the plugin has no such export. */
  pipe?: string;
  /** It has the parameters `$rows` and `$columns`. */
  render?: string;
  workers?: Record<string, string>;
  version?: string;
  imports?: string;
  /** Further functions, globals and the like. */
  fields?: string;
}

const TEXTS_AT = 1024;
const INPUT_AT = 0x40000;
const INPUT_BYTES = 0xc0000;

/** Builds a plugin: `wasmPlugin(({ print }) => ({ render: print("hello") }))`. */
export function wasmPlugin(describe: (steps: Steps) => PluginSource): Uint8Array {
  const texts: Buffer[] = [];
  const write = (fd: number, text: string): string => {
    const at = TEXTS_AT + Buffer.concat(texts).length;
    texts.push(Buffer.from(text));
    return `(call $write (i32.const ${fd}) (i32.const ${at}) (i32.const ${Buffer.byteLength(text)}))`;
  };
  const printRead = `(call $write (i32.const 1) (i32.const ${INPUT_AT}) (global.get $kept))`;
  const source = describe({
    print: (text) => write(1, text),
    log: (text) => write(2, text),
    send: (command) => `${write(1, `${JSON.stringify([...command])}\n`)} (call $command)`,
    read: "(call $read)",
    printRead,
    sendRead: `${printRead} (call $command)`,
    spin: "(loop $spin (br $spin))",
    trap: "(unreachable)",
    hog: "(loop $hog (br_if $hog (i32.ge_s (memory.grow (i32.const 16)) (i32.const 0)))) (unreachable)",
    flood: `(loop $flood ${write(1, "flood ".repeat(200))} (br $flood))`,
  });
  const version = write(1, `${source.version ?? "0.45.0"}\n`);
  const workers = Object.entries(source.workers ?? {}).map(
    ([name, body]) => `(func (export "${name}_worker") ${body})`,
  );
  return assemble(`(module
    (import "zellij" "host_run_plugin_command" (func $command))
    (import "wasi_snapshot_preview1" "fd_read" (func $fd_read (param i32 i32 i32 i32) (result i32)))
    (import "wasi_snapshot_preview1" "fd_write" (func $fd_write (param i32 i32 i32 i32) (result i32)))
    ${source.imports ?? ""}
    (memory (export "memory") 16)
    (global $kept (mut i32) (i32.const 0))
    (data (i32.const ${TEXTS_AT}) "${Buffer.concat(texts).toString("hex").replace(/../g, "\\$&")}")
    (func $write (param $fd i32) (param $at i32) (param $length i32)
      (i32.store (i32.const 0) (local.get $at))
      (i32.store (i32.const 4) (local.get $length))
      (drop (call $fd_write (local.get $fd) (i32.const 0) (i32.const 1) (i32.const 8))))
    (func $read
      (i32.store (i32.const 0) (i32.const ${INPUT_AT}))
      (i32.store (i32.const 4) (i32.const ${INPUT_BYTES}))
      (drop (call $fd_read (i32.const 0) (i32.const 0) (i32.const 1) (i32.const 8)))
      (global.set $kept (i32.load (i32.const 8))))
    (func (export "_start") ${source.start ?? ""})
    (func (export "plugin_version") ${version})
    (func (export "load") ${source.load ?? ""})
    (func (export "update") (result i32) ${source.update ?? ""} (i32.const 1))
    ${source.pipe === undefined ? "" : `(func (export "pipe") (result i32) ${source.pipe} (i32.const 1))`}
    (func (export "render") (param $rows i32) (param $columns i32) ${source.render ?? ""})
    ${workers.join("\n")}
    ${source.fields ?? ""})`);
}

/** Builds a plugin into a file, and gives its location. */
export function writeWasmPlugin(path: string, describe: (steps: Steps) => PluginSource): string {
  writeFileSync(path, wasmPlugin(describe));
  return `file:${path}`;
}
