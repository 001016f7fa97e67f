// The code that runs inside QuickJS beside a plugin. Each exported function gets there as its source text, so it can
// use nothing from outside its own braces. The plugin can tamper with all of it, and the host trusts none of it.

import type * as Library from "./library.d.ts";
import type { Packed } from "./packing.ts";

/** Calls one of the host's functions. */
type Ask = (name: string, ...args: unknown[]) => unknown;
type Hook = (argument: unknown) => unknown;
export type Components = Pick<typeof Library, "text" | "ribbon" | "table" | "nestedList">;

export function makeAsk(bridge: (name: string, ...args: Packed) => unknown, pack: (value: unknown) => Packed): Ask {
  return (name, ...args) => bridge(name, ...pack(args));
}

export function makeConsole(ask: Ask): object {
  function describe(value: unknown): string {
    if (value instanceof Error) return `${value}\n${value.stack ?? ""}`.trimEnd();
    if (typeof value !== "object") return String(value);
    try {
      return JSON.stringify(value, (_, each) => (each instanceof Map || each instanceof Set ? [...each] : each));
    } catch {
      // JSON cannot write a value that is circular or holds a BigInt.
      return String(value);
    }
  }
  const log = (...values: unknown[]): void => void ask("log", values.map(describe).join(" "));
  return { log, debug: log, info: log, warn: log, error: log };
}

export function makeComponents(ask: Ask): Components {
  const LEVELS = ["emphasis0", "emphasis1", "emphasis2", "emphasis3", "dim", "thin", "error", "success"] as const;
  const styled = (item: Library.Item): Library.StyledText => (typeof item === "object" ? item : { text: item });

  function encode(item: Library.StyledText): string {
    // An item without text is skipped, which would move the cells after it.
    const content = String(item.text) || " ";
    const flags = `${item.selected ? "x" : ""}${item.opaque ? "z" : ""}${item.disabled ? "d" : ""}`;
    const levels = LEVELS.slice(0, LEVELS.findLastIndex((level) => item[level]) + 1).map((level) => {
      const extent = item[level];
      return `${extent === true ? [...[...content].keys()] : extent || ""}$`;
    });
    return `${flags}${levels.join("")}${ask("encodeText", content)}`;
  }

  function component(name: string, place: Library.Place | undefined, parts: readonly unknown[]): string {
    const cells = (count: number | undefined): string => (count === undefined ? "" : `${Math.max(0, count | 0)}`);
    const where = place ? [[place.x, place.y, place.width, place.height].map(cells).join("/")] : [];
    return `\x1bPz${[name, ...where, ...parts].join(";")}\x1b\\`;
  }

  return {
    text: (item, place) => component("text", place, [encode(styled(item))]),
    ribbon: (item, place) => component("ribbon", place, [encode(styled(item))]),
    table(rows, place): string {
      const length = rows.reduce((most, row) => Math.max(most, row.length), 0);
      const cells = rows.flatMap((row) => Array.from({ length }, (_, column) => encode(styled(row[column] ?? ""))));
      return component("table", place, [length, rows.length, ...cells]);
    },
    nestedList(items, place): string {
      const lines = items.map((item) => {
        const depth = (typeof item === "object" && item.depth) || 0;
        return "|".repeat(depth) + encode({ ...styled(item), disabled: false });
      });
      return component("nested_list", place, lines);
    },
  };
}

export interface Timers {
  globals: Record<string, unknown>;
  /** One of the wake-up calls has come. Runs what is due, and gives whether anything was. */
  wake(): boolean;
  /** Books a wake-up call for the next timer, unless one will come by then. */
  arm(): void;
}

/** However many timers there are, only the next is known to the server. */
export function makeTimers(ask: Ask, wakeAfter: (seconds: number) => void): Timers {
  const SHORTEST_INTERVAL_MS = 10;
  const LONGEST_SLEEP_MS = 3_600_000;
  const timers = new Map<number, { due: number; interval: number | undefined; run(): void }>();
  /** When wake-up calls will come, the soonest last. */
  const booked: number[] = [];
  const now = (): number => ask("now") as number;
  let lastId = 0;

  const starter =
    (repeats: boolean) =>
    (callback: (...args: unknown[]) => void, milliseconds?: number, ...args: unknown[]): number => {
      if (typeof callback !== "function") throw new TypeError("A timer needs a function to call.");
      const delay = Math.max(Number(milliseconds) || 0, repeats ? SHORTEST_INTERVAL_MS : 0);
      timers.set(++lastId, { due: now() + delay, interval: repeats ? delay : undefined, run: () => callback(...args) });
      return lastId;
    };
  const clear = (id: number): void => void timers.delete(id);

  return {
    globals: { setTimeout: starter(false), setInterval: starter(true), clearTimeout: clear, clearInterval: clear },
    wake(): boolean {
      booked.pop();
      const time = now();
      const due = [...timers].filter(([, timer]) => timer.due <= time).sort(([, a], [, b]) => a.due - b.due);
      for (const [id, timer] of due) {
        if (!timers.has(id)) continue;
        // An interval keeps its beat, and skips the beats that it has missed.
        if (timer.interval === undefined) timers.delete(id);
        else timer.due = time + timer.interval - ((time - timer.due) % timer.interval);
        timer.run();
      }
      return due.length > 0;
    },
    arm(): void {
      if (timers.size === 0) return;
      const time = now();
      let next = time + LONGEST_SLEEP_MS;
      for (const { due } of timers.values()) next = Math.min(next, due);
      if ((booked.at(-1) ?? Number.POSITIVE_INFINITY) <= next) return;
      booked.push(next);
      wakeAfter(Math.max(0, Math.ceil(next - time)) / 1000);
    },
  };
}

/** What the host calls. */
export interface Runtime {
  /** The exports of `girih/plugin`. */
  api: Record<string, unknown>;
  /** Runs the top level of the plugin's modules, as promise jobs. */
  begin(): void;
  load(configuration: unknown): void;
  update(event: { type: string }): void;
  pipe(message: unknown): void;
  render(size: unknown): string;
  /** Ends a call, after its promise jobs. Gives whether the plugin asks to be drawn. */
  finish(): boolean;
}

export interface RuntimeParts {
  ask: Ask;
  /** The names of commands, under those of their functions. */
  commands: Readonly<Record<string, string>>;
  /** The host's functions that the plugin is given as they are. */
  offered: readonly string[];
  components: Components;
  console: object;
  makeTimers: typeof makeTimers;
  importPlugin(): Promise<Record<string, Hook | undefined>>;
}

export function makeRuntime(parts: RuntimeParts): Runtime {
  const { ask } = parts;
  let plugin: Record<string, Hook | undefined> | undefined;
  let wantsRender = false;
  /** The server's Timer events are the runtime's wake-up calls. Those that the plugin sees are made here. */
  let wantsTimerEvents = false;
  let isWakeable = false;

  const timers = parts.makeTimers(ask, (seconds) => {
    if (!isWakeable) ask("command", "Subscribe", ["Timer"]);
    isWakeable = true;
    ask("command", "SetTimeout", seconds);
  });
  const after = timers.globals.setTimeout as (run: () => void, milliseconds: number) => void;
  Object.assign(globalThis, timers.globals, { console: parts.console });

  function redraw(): void {
    wantsRender = true;
  }

  function run(hook: string, argument: unknown): void {
    const result = plugin?.[hook]?.(argument);
    if (result instanceof Promise) result.then((value) => value && redraw());
    else if (result) redraw();
  }

  function command(name: string, payload: unknown): unknown {
    if (name === "SetTimeout" && typeof payload === "number") {
      const start = Date.now();
      const tell = (): unknown =>
        wantsTimerEvents && run("update", { type: "Timer", data: (Date.now() - start) / 1000 });
      return void after(tell, payload * 1000);
    }
    if ((name === "Subscribe" || name === "Unsubscribe") && Array.isArray(payload) && payload.includes("Timer")) {
      wantsTimerEvents = name === "Subscribe";
      const others = payload.filter((event) => event !== "Timer");
      return ask("command", name, others);
    }
    return payload === undefined ? ask("command", name) : ask("command", name, payload);
  }

  const api: Record<string, unknown> = { ...parts.components, redraw };
  for (const name of parts.offered) api[name] = (...args: unknown[]) => ask(name, ...args);
  for (const [key, name] of Object.entries(parts.commands)) api[key] = (payload: unknown) => command(name, payload);

  return {
    api,
    begin(): void {
      parts.importPlugin().then((exported) => {
        plugin = exported;
      });
    },
    load(configuration): void {
      if (!plugin) throw new Error("An await at the top level of a module must not wait for a timer or an event.");
      if (!["load", "update", "pipe", "render"].some((hook) => plugin?.[hook]))
        throw new Error("The plugin exports none of load, update, pipe and render.");
      run("load", configuration);
    },
    update(event): void {
      if (event.type !== "Timer") run("update", event);
      else if (timers.wake()) redraw();
    },
    pipe: (message) => run("pipe", message),
    render(size): string {
      wantsRender = false;
      const content = plugin?.render?.(size) ?? "";
      if (typeof content === "string") return content;
      throw new TypeError(
        `render must return a string, not ${content instanceof Promise ? "a promise" : typeof content}.`,
      );
    },
    finish(): boolean {
      timers.arm();
      const wanted = wantsRender;
      wantsRender = false;
      return wanted;
    },
  };
}
