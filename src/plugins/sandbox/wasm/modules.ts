import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import type { GuestSpec } from "../contract.ts";
import { MAX_FILE_BYTES, MAX_MEMORY_BYTES, MAX_TABLE_ENTRIES, MEBIBYTE } from "../limits.ts";
import { REWRITE_VERSION } from "./additions.ts";

/** The cache is limited, since every build of a plugin is a new module. */
const MAX_CACHED_MODULES = 32;

/** An empty custom section, which ends every file in the cache. */
const SEAL = Buffer.from("\x00\x06\x05girih", "latin1");

/** A cache of compiled modules by inode, size and time, kept while an instance uses them. */
const compiled = new Map<string, WeakRef<WebAssembly.Module>>();

function reading<Result>(file: string, read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    throw new Error(`Cannot read ${file} (${(error as NodeJS.ErrnoException).code}).`);
  }
}

function compile(bytes: Uint8Array): WebAssembly.Module {
  return new WebAssembly.Module(bytes as Uint8Array<ArrayBuffer>);
}

function fromCache(path: string): WebAssembly.Module | undefined {
  try {
    const bytes = readFileSync(path);
    // A file that was cut between two sections can still be valid.
    return bytes.subarray(-SEAL.length).equals(SEAL) ? compile(bytes) : undefined;
  } catch {
    return undefined;
  }
}

function keep(folder: string, path: string, bytes: Uint8Array): void {
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    const staged = `${path}.${crypto.randomUUID()}`;
    writeFileSync(staged, Buffer.concat([bytes, SEAL]), { mode: 0o600 });
    renameSync(staged, path);
    const newestFirst = readdirSync(folder)
      .map((name) => ({ name, written: statSync(`${folder}/${name}`).mtimeMs }))
      .sort((one, other) => other.written - one.written);
    for (const { name } of newestFirst.slice(MAX_CACHED_MODULES)) rmSync(`${folder}/${name}`);
  } catch {
    // A cache that cannot be written costs only time.
  }
}

async function compileFile({ file, cacheFolder, skipsCache }: GuestSpec): Promise<WebAssembly.Module> {
  const original = reading(file, () => readFileSync(file));
  const terms = `${REWRITE_VERSION} ${MAX_MEMORY_BYTES} ${MAX_TABLE_ENTRIES} `;
  const folder = `${cacheFolder}/modules`;
  const path = `${folder}/${new Bun.CryptoHasher("sha256").update(terms).update(original).digest("hex")}.wasm`;
  const cached = skipsCache ? undefined : fromCache(path);
  if (cached) return cached;
  const rewritten = (await import("./rewrite.ts")).rewrite(original);
  const module = compile(rewritten);
  keep(folder, path, rewritten);
  return module;
}

async function findModule(spec: GuestSpec): Promise<WebAssembly.Module> {
  const stats = reading(spec.file, () => statSync(spec.file));
  if (!stats.isFile()) throw new Error(`${spec.file} is not a file.`);
  if (stats.size > MAX_FILE_BYTES)
    throw new Error(`The plugin's file is larger than ${MAX_FILE_BYTES / MEBIBYTE} MiB.`);
  const identity = `${stats.dev} ${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}`;
  const shared = spec.skipsCache ? undefined : compiled.get(identity)?.deref();
  if (shared) return shared;
  const module = await compileFile(spec);
  for (const [key, held] of compiled) if (!held.deref()) compiled.delete(key);
  compiled.set(identity, new WeakRef(module));
  return module;
}

let lastSearch: Promise<unknown> = Promise.resolve();

/** The plugin's module, rewritten to keep to the limits. Instances that start together take turns, and so share one. */
export function moduleFor(spec: GuestSpec): Promise<WebAssembly.Module> {
  const search = lastSearch.then(() => findModule(spec));
  lastSearch = Promise.allSettled([search]).then(() => undefined);
  return search;
}
