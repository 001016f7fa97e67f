import { MAX_WORKERS } from "../limits.ts";
import { cutShort, KIND, Reader, SECTION, TYPE, unsupported } from "./binary.ts";

export const PREAMBLE = [0x00, 0x61, 0x73, 0x6d, 1, 0, 0, 0];
const MAGIC_BYTES = 4;
const REQUIRED_FUNCTIONS = ["_start", "load"];

/** A valid plugin, in sections. Custom ones are left out: they hold only names and debugging data. */
export interface Outline {
  sections: Map<number, Uint8Array>;
  importedFunctions: number;
}

/** A section that is absent reads as an empty list. */
export function readerOf({ sections }: Pick<Outline, "sections">, section: number): Reader {
  return new Reader(sections.get(section) ?? Uint8Array.of(0));
}

function split(bytes: Uint8Array): Map<number, Uint8Array> {
  const differsAt = PREAMBLE.findIndex((byte, index) => bytes[index] !== byte);
  if (differsAt === bytes.length) throw cutShort();
  if (differsAt >= MAGIC_BYTES) throw unsupported("the component model or another version of WebAssembly");
  if (differsAt >= 0) throw new Error("The plugin's file is not a WebAssembly module.");
  const reader = new Reader(bytes.subarray(PREAMBLE.length));
  const sections = new Map<number, Uint8Array>();
  while (!reader.isDone) sections.set(reader.byte(), reader.sized());
  sections.delete(SECTION.custom);
  return sections;
}

function countImports(imports: Reader): number {
  return imports.list(() => {
    const [from, name] = [imports.name(), imports.name()];
    if (from === "zellij" && name !== "host_run_plugin_command")
      throw new Error("The plugin was built for Zellij 0.37 or older. It needs a build for 0.38 or newer.");
    const kind = imports.byte();
    if (kind !== KIND.function) throw unsupported(`an imported ${Object.keys(KIND)[kind]}`);
    imports.skipNumber();
  }).length;
}

function checkExports(exports: Reader): void {
  const kinds = new Map(
    exports.list(() => {
      const entry = [exports.name(), exports.byte()] as const;
      exports.skipNumber();
      return entry;
    }),
  );
  const missing =
    REQUIRED_FUNCTIONS.find((name) => kinds.get(name) !== KIND.function) ??
    (kinds.get("memory") === KIND.memory ? undefined : "memory");
  if (missing) throw new Error(`The module is not a plugin: it does not export "${missing}".`);
  const names = [...kinds.keys()];
  if (names.some((name) => name.startsWith("girih:"))) throw unsupported('an export whose name starts with "girih:"');
  if (names.filter((name) => name.endsWith("_worker")).length > MAX_WORKERS)
    throw unsupported(`more than ${MAX_WORKERS} workers`);
}

/** Objects on the engine's own heap would escape the limit on memory, and so would a chain of exceptions. */
function checkTypes(types: Reader, tags: Reader): void {
  const parameters = types.list(() => {
    if (types.byte() !== TYPE.function) throw unsupported("WebAssembly's garbage collection");
    const [taken] = [types.list(() => types.type()), types.list(() => types.type())];
    return taken;
  });
  tags.list(() => {
    tags.byte();
    if (parameters[tags.unsigned()]?.some((type) => type < TYPE.v128))
      throw unsupported("exceptions that carry references");
  });
}

export function outline(bytes: Uint8Array): Outline {
  const module = { sections: split(bytes) };
  // A valid module cannot name the functions, globals and table that are about to be added to it.
  if (!WebAssembly.validate(bytes as Uint8Array<ArrayBuffer>))
    throw new Error("The plugin's file is damaged, or uses a part of WebAssembly that girih does not run.");
  const importedFunctions = countImports(readerOf(module, SECTION.import));
  checkExports(readerOf(module, SECTION.export));
  checkTypes(readerOf(module, SECTION.type), readerOf(module, SECTION.tag));
  return { ...module, importedFunctions };
}
