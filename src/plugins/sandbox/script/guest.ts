import { EvalFlags, JSException, type JSValueHandle, QuickJS, type QuickJSOptions } from "quickjs-wasi";
import { failed, messageOf } from "../../../base/errors.ts";
import type { Size } from "../../../layout/rect.ts";
import { text } from "../../../protocol/shape.ts";
import type { Entry, GuestSpec } from "../contract.ts";
import type { Guest, GuestHost, GuestInfo, StartGuest } from "../guest.ts";
import { MAX_OUTPUT_BYTES, MEBIBYTE } from "../limits.ts";
import { Confined } from "../wasi/confined.ts";
import { engine } from "./engine.ts";
import { MAX_HEAP_BYTES, MAX_STACK_BYTES, OWN, placeOf, uncaught } from "./faults.ts";
import { makeAsk, makeComponents, makeConsole, makeRuntime, makeTimers, type Runtime } from "./inside.ts";
import { type CommandAnswer, type CommandRequest, fromBytes, type Opening, piecesOf, toBytes } from "./messages.ts";
import { checked, offeredFunctions } from "./offered.ts";
import { type Packed, pack, unpack } from "./packing.ts";
import { Sources } from "./sources.ts";

const API_MODULE = `${OWN}plugin`;
/** Modules are compiled under this prefix, and never run, to learn which files the plugin is made of. */
const SCAN = `${OWN}scan/`;
/** How long QuickJS has to unwind when it is told to stop, which is what gives the file and line. */
const UNWIND_MS = 250;

type HostFunction = (...args: unknown[]) => unknown;

class ScriptGuest implements Guest {
  readonly #host: GuestHost;
  readonly #sources: Sources;
  readonly #offered: readonly string[];
  readonly #functions: ReadonlyMap<string, HostFunction>;
  /** The reasons of rejected promises that have no handler yet. */
  readonly #rejections = new Map<number, JSValueHandle>();
  readonly #files: Confined;
  #env: GuestSpec["env"];
  #vm!: QuickJS;
  #runtime!: JSValueHandle;
  #unpack!: JSValueHandle;
  /** Why the plugin must end, whatever it catches. */
  #stopping: { error: Error; since: number } | undefined;

  constructor(spec: GuestSpec, host: GuestHost) {
    this.#env = spec.env;
    this.#files = new Confined(spec.mounts, host.shared);
    this.#host = host;
    this.#sources = new Sources(spec.file, spec.mounts.hidden);
    const offered = offeredFunctions(this.#files, () => this.#env);
    this.#offered = Object.keys(offered);
    this.#functions = new Map(
      Object.entries({
        ...offered,
        now: () => performance.now(),
        log: checked([text], (line) => host.log(line)),
        command: (name: unknown, payload: unknown) => this.#command({ name: String(name), payload }),
      }) as [string, HostFunction][],
    );
  }

  get info(): GuestInfo {
    return { version: undefined, takesPipes: true, sources: [...this.#sources.paths], workers: [] };
  }

  async prepare(): Promise<void> {
    const options: QuickJSOptions = {
      wasm: engine(),
      memoryLimit: MAX_HEAP_BYTES,
      maxStackSize: MAX_STACK_BYTES,
      interruptHandler: () => this.#mustStop(),
      onUnhandledRejection: (promise, reason, isHandled) => {
        this.#rejections.get(promise.identity)?.dispose();
        if (isHandled) this.#rejections.delete(promise.identity);
        else this.#rejections.set(promise.identity, reason.dup());
      },
      moduleLoader: {
        normalize: (importer, specifier) => withoutStack(() => this.#resolve(importer, specifier)),
        load: (name) => withoutStack(() => this.#source(name)),
      },
    };
    this.#vm = await QuickJS.create(options);
  }

  /** Finds the plugin's files. A fault in one waits for `load`, so that the file is watched and can be mended. */
  findFiles(): this {
    const name = SCAN + this.#sources.entry;
    try {
      this.#vm.compile(this.#source(name), name, EvalFlags.TYPE_MODULE);
    } catch (error) {
      if (this.#stopping) throw this.#stopping.error;
      if (error instanceof JSException) error.dispose();
    }
    return this;
  }

  call(entry: Entry, message: Uint8Array): boolean {
    return this.#guarded(() => {
      if (entry === "load") this.#load(fromBytes<Opening>(message));
      else this.#enter(entry, piecesOf(message)).dispose();
      return this.#finish();
    });
  }

  render({ rows, columns }: Size): string {
    return this.#guarded(() => {
      const content = this.#enter("render", pack({ rows, columns })).consume((drawn) =>
        this.#take(drawn, "The plugin drew"),
      );
      this.#finish();
      return content;
    });
  }

  change({ mounts, env }: Partial<Pick<GuestSpec, "mounts" | "env">>): void {
    if (mounts) this.#files.change(mounts);
    if (env) this.#env = env;
  }

  stop(): void {
    this.#vm.dispose();
  }

  #resolve(importer: string, specifier: string): string {
    const prefix = importer.startsWith(SCAN) ? SCAN : "";
    if (specifier === "girih/plugin") return prefix + API_MODULE;
    if (importer === `${OWN}runtime`) return this.#sources.entry;
    return prefix + this.#sources.resolve(importer.slice(prefix.length), specifier);
  }

  #source(name: string): string {
    if (name === SCAN + API_MODULE) return "";
    if (name !== API_MODULE) return this.#sources.read(name.startsWith(SCAN) ? name.slice(SCAN.length) : name);
    const names = this.#runtime.getProp("api").consume((api) => api.keys());
    const key = JSON.stringify(API_MODULE);
    return `export const { ${names.join(", ")} } = globalThis[${key}]; delete globalThis[${key}];`;
  }

  #load({ configuration, commands }: Opening): void {
    const vm = this.#vm;
    const bootstrap = `(bridge) => {
      const ask = (${makeAsk})(bridge, ${pack});
      return (${makeRuntime})({
        ask,
        commands: ${JSON.stringify(commands)},
        offered: ${JSON.stringify(this.#offered)},
        components: (${makeComponents})(ask),
        console: (${makeConsole})(ask),
        makeTimers: ${makeTimers},
        importPlugin: () => import("plugin"),
      });
    }`;
    const bridge = vm.newFunction("bridge", (name, ...args) => withoutStack(() => this.#answer(name, args)));
    this.#unpack = vm.evalCode(`(${unpack})`, `${OWN}unpack`);
    this.#runtime = vm.callFunction(vm.evalCode(bootstrap, `${OWN}runtime`), vm.undefined, bridge);
    vm.global.setProp(API_MODULE, this.#runtime.getProp("api"));
    this.#enter("begin");
    this.#runJobs();
    this.#enter("load", pack(configuration));
  }

  #enter(method: Exclude<keyof Runtime, "api">, packed?: Packed): JSValueHandle {
    using target = this.#runtime.getProp(method);
    if (!packed) return this.#vm.callFunction(target, this.#vm.undefined);
    using argument = this.#give(packed);
    return this.#vm.callFunction(target, this.#vm.undefined, argument);
  }

  /** Makes a value inside QuickJS. */
  #give([json, ...arrays]: Packed): JSValueHandle {
    const vm = this.#vm;
    using held = new DisposableStack();
    const pieces = [held.use(vm.newString(json)), ...arrays.map((array) => held.use(vm.newUint8Array(array)))];
    return vm.callFunction(this.#unpack, vm.undefined, ...pieces);
  }

  #runJobs(): void {
    this.#vm.executePendingJobs();
    for (const reason of this.#rejections.values()) throw new JSException(reason);
  }

  #finish(): boolean {
    this.#runJobs();
    return this.#enter("finish").consume((wanted) => wanted.toBoolean());
  }

  #take(value: JSValueHandle | undefined, subject: string): string {
    if (!value?.isString) throw failed(`${subject} something that is not text.`);
    const taken = value.length > MAX_OUTPUT_BYTES ? undefined : value.toString();
    if (taken !== undefined && Buffer.byteLength(taken) <= MAX_OUTPUT_BYTES) return taken;
    throw tooMuch(subject);
  }

  #takePacked([text, ...handles]: readonly JSValueHandle[]): Packed {
    const json = this.#take(text, "The plugin sent");
    let size = json.length;
    const arrays = handles.map((handle) => {
      const array = handle.toUint8Array();
      size += array.length;
      if (size > MAX_OUTPUT_BYTES) throw tooMuch("The plugin sent");
      return array;
    });
    return [json, ...arrays];
  }

  #answer(name: JSValueHandle | undefined, args: readonly JSValueHandle[]): JSValueHandle {
    // QuickJS checks for an interrupt only every few thousand instructions, and one call to the host can take as long.
    if (this.#mustStop()) throw this.#stopping!.error;
    const run = this.#functions.get(this.#take(name, "The plugin sent"))!;
    const result = run(...(unpack(...this.#takePacked(args)) as unknown[]));
    if (result === undefined) return this.#vm.undefined;
    // A text may be a whole file, of which QuickJS has no room for two copies.
    return typeof result === "string" ? this.#vm.newString(result) : this.#give(pack(result));
  }

  #command(request: CommandRequest): unknown {
    let reply: Uint8Array | undefined;
    try {
      reply = this.#host.command(toBytes(request));
    } catch (error) {
      this.#condemn(error as Error);
      throw error;
    }
    const { value, refusal } = reply ? fromBytes<CommandAnswer>(reply) : ({} as CommandAnswer);
    if (refusal !== undefined) throw failed(refusal);
    return value;
  }

  #condemn(error: Error | undefined): void {
    if (error) this.#stopping ??= { error, since: performance.now() };
  }

  #mustStop(): boolean {
    if (!this.#stopping) this.#condemn(this.#host.interruption());
    if (!this.#stopping) return false;
    // It has not unwound. An exception from here passes through QuickJS, which is never entered again.
    if (performance.now() - this.#stopping.since > UNWIND_MS) throw this.#stopping.error;
    return true;
  }

  #guarded<Result>(run: () => Result): Result {
    try {
      const result = run();
      if (!this.#stopping) return result;
    } catch (error) {
      if (!this.#stopping) throw error instanceof JSException || error instanceof RangeError ? uncaught(error) : error;
      const place = error instanceof JSException && placeOf(error.stack);
      if (place) throw failed(`${place}: ${this.#stopping.error.message}`);
    }
    throw this.#stopping.error;
  }
}

function tooMuch(subject: string): Error {
  return failed(`${subject} more than ${MAX_OUTPUT_BYTES / MEBIBYTE} MiB at once.`);
}

/** An error that enters QuickJS would take our stack with it, in place of the plugin's. */
function withoutStack<Result>(run: () => Result): Result {
  try {
    return run();
  } catch (error) {
    throw error instanceof JSException ? error : Object.assign(new Error(messageOf(error)), { stack: "" });
  }
}

export const startScript: StartGuest = async (spec, host) => {
  const guest = new ScriptGuest(spec, host);
  await guest.prepare();
  return () => guest.findFiles();
};
