import { readFileSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, extname, isAbsolute, join, relative } from "node:path";
import { transform } from "sucrase";
import { failed, messageOf } from "../../../base/errors.ts";
import { MEBIBYTE } from "../limits.ts";

export const MAX_MODULES = 256;
const MAX_SOURCE_BYTES = 4 * MEBIBYTE;

const TYPESCRIPT = [".ts", ".mts"];
const EXTENSIONS = [...TYPESCRIPT, ".js", ".mjs", ".json"];

const isUnder = (folder: string, path: string): boolean => !/^\.\.(\/|$)/.test(relative(folder, path));

/** The files that an import may mean. TypeScript lets `./a.js` and `./a` stand for `./a.ts`. */
function candidates(path: string): string[] {
  if (EXTENSIONS.includes(extname(path))) return [path, path.replace(/\.(m?)js$/, ".$1ts")];
  return [".ts", ".js", "/index.ts", "/index.js"].map((ending) => path + ending);
}

function realFile(path: string): string | undefined {
  try {
    return statSync(path).isFile() ? realpathSync(path) : undefined;
  } catch {
    return undefined;
  }
}

/** Every line stays where it was, so QuickJS reports the lines of the file as its author sees it. */
function toJavaScript(name: string, source: string): string {
  const extension = extname(name);
  try {
    if (extension === ".json")
      return `export default JSON.parse(${JSON.stringify(JSON.stringify(JSON.parse(source)))});`;
    if (!TYPESCRIPT.includes(extension)) return source;
    return transform(source, { transforms: ["typescript"], disableESTransforms: true }).code;
  } catch (error) {
    const [, reason, line] = /^(.*?)(?: \((\d+):\d+\))?$/s.exec(messageOf(error))!;
    throw failed(`${name}${line ? `:${line}` : ""}: SyntaxError: ${reason}`);
  }
}

/** A plugin's modules, which are named by their real paths from its folder. */
export class Sources {
  readonly entry: string;
  /** The files that were read, and those that were looked for in vain. */
  readonly paths = new Set<string>();
  readonly #folder: string;
  readonly #hidden: readonly string[];
  readonly #code = new Map<string, string>();
  #bytes = 0;

  constructor(file: string, hidden: readonly string[]) {
    const real = realFile(file);
    if (!real) throw failed(`${file} is not a file.`);
    this.#folder = dirname(real);
    this.#hidden = hidden;
    this.entry = basename(real);
    this.paths.add(real);
  }

  resolve(importer: string, specifier: string): string {
    const refusal = (reason: string): Error => failed(`${importer} imports ${JSON.stringify(specifier)}, ${reason}.`);
    const outside = "which is outside the plugin's folder";
    if (isAbsolute(specifier)) throw refusal("but only a relative path can be imported");
    if (!/^\.\.?(\/|$)/.test(specifier))
      throw refusal('but a plugin has only "girih/plugin" and its own files. Bundle a package beforehand');
    const path = join(this.#folder, dirname(importer), specifier);
    if (!isUnder(this.#folder, path)) throw refusal(outside);
    const choices = candidates(path).filter((choice) => isUnder(this.#folder, choice));
    const real = choices.map(realFile).find(Boolean);
    if (!real) {
      if (this.paths.size < MAX_MODULES) for (const choice of choices) this.paths.add(choice);
      throw refusal("which is no TypeScript, JavaScript or JSON file");
    }
    if (!isUnder(this.#folder, real)) throw refusal(outside);
    if (!EXTENSIONS.includes(extname(real))) throw refusal("which is no TypeScript, JavaScript or JSON file");
    // A plugin may well be kept in the config's folder, which is itself hidden.
    if (this.#hidden.some((each) => isUnder(each, real) && !isUnder(each, this.#folder)))
      throw refusal("which is hidden from plugins");
    return relative(this.#folder, real);
  }

  /** The JavaScript of `entry`, or of a name that `resolve` has given. */
  read(name: string): string {
    const known = this.#code.get(name);
    if (known !== undefined) return known;
    if (this.#code.size >= MAX_MODULES) throw failed(`The plugin has more than ${MAX_MODULES} modules.`);
    const path = join(this.#folder, name);
    this.paths.add(path);
    this.#bytes += statSync(path).size;
    if (this.#bytes > MAX_SOURCE_BYTES)
      throw failed(`With ${name}, the plugin has more than ${MAX_SOURCE_BYTES / MEBIBYTE} MiB of source.`);
    const code = toJavaScript(name, readFileSync(path, "utf8"));
    this.#code.set(name, code);
    return code;
  }
}
