// Works out the types of `girih/plugin` from the declarations of commands and events. A shape that converts its value
// has a type only for the compiler, so the compiler is asked to spell each one out.

import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import type { Permission } from "../src/plugins/api/permissions.ts";
import { COMMANDS, EVENTS } from "../src/plugins/api/registry.ts";
import { functionName } from "../src/plugins/external/script-dialect.ts";
import { compilerOptions } from "../tsconfig.json";

const SOURCE = resolve(import.meta.dir, "../src");
export const TYPES_FILE = resolve(import.meta.dir, "../types/plugin.d.ts");

export interface Described {
  name: string;
  summary: string;
  permission: Permission | undefined;
  /** The type of a command's argument. */
  takes?: string | undefined;
  /** The type of a command's reply, or of an event's data. */
  gives: string | undefined;
}

export interface PluginApi {
  commands: Described[];
  events: Described[];
  /** The types that have names of their own. */
  named: Map<string, string>;
}

/** Types that recur, and where each can be found. One may use those before it. */
const NAMED: Readonly<Record<string, string>> = {
  Mode: 'EventPayload<"ModeUpdate">["mode"]',
  Permission: 'CommandPayload<"RequestPluginPermissions">[number]',
  Coordinates: "ValueOf<typeof coordinates>",
  TabInfo: "ValueOf<typeof tabInfo>",
  PaneInfo: "ValueOf<typeof paneInfo>",
  PipeMessage: "PipeMessage",
};

const from = (path: string): string => JSON.stringify(join(SOURCE, path));

/**
 * Returns source that is only type-checked. `Got` is a value as a script gets it, and `Given` one as `checkJson` takes
 * it. The compiler would call a type that it has met before by its name in our source, so `Plain` makes each a new one
 * by adding `bigint`. Keymaps, key tables, themes and keystrokes have `presented` shapes, so `Got` names what each becomes.
 */
function probeSource(): string {
  const probes = [
    ...Object.entries(NAMED).map(([name, type]) => [`named${name}`, `Got<${type}>`]),
    ...[...COMMANDS].flatMap(([name, { payload, reply }]) => [
      ...(payload ? [[`takes${name}`, `Given<CommandPayload<"${name}">>`]] : []),
      ...(reply ? [[`gives${name}`, `Got<CommandResult<"${name}">>`]] : []),
    ]),
    ...[...EVENTS].flatMap(([name, { payload }]) => (payload ? [[`data${name}`, `Got<EventPayload<"${name}">>`]] : [])),
  ];
  return `
    import type { CommandPayload, CommandResult, EventPayload } from ${from("plugins/api/registry.ts")};
    import type { ValueOf } from ${from("protocol/shape.ts")};
    import type { coordinates } from ${from("plugins/api/shapes.ts")};
    import type { paneInfo, tabInfo } from ${from("plugins/api/info.ts")};
    import type { Json } from ${from("protocol/action-call.ts")};
    import type { PipeMessage } from ${from("session/ports.ts")};
    import type { Keymap } from ${from("config/keys/keymap.ts")};
    import type { Theme } from ${from("config/themes/theme.ts")};
    import type { Key as Keystroke } from ${from("input/key.ts")};
    import type { Keybinds, ShownTable } from ${from("plugins/api/keybinds.ts")};
    import type { KeyTable } from ${from("session/focus/prefix.ts")};
    import type { Colors } from ${from("plugins/api/style.ts")};
    type Plain<T> = T extends string ? ({} extends Record<T, 0> ? string : T) | bigint : T | bigint;
    type Flat<T> = { [Key in keyof T]: T[Key] } & {};
    type Omissible<T> = { [Key in keyof T]-?: T[Key] extends boolean | readonly unknown[] | Uint8Array ? Key
      : undefined extends T[Key] ? Key : {} extends T[Key] ? Key : never }[keyof T];
    type Got<T> = Json extends T ? unknown : T extends Uint8Array ? Uint8Array
      : T extends Keymap ? Got<Keybinds> : T extends KeyTable ? Got<ShownTable>
      : T extends Theme ? Got<Colors> : T extends Keystroke ? Plain<string>
      : T extends readonly [unknown, ...unknown[]] ? { -readonly [Key in keyof T]: Got<T[Key]> }
      : T extends readonly (infer Item)[] ? Got<Item>[]
      : T extends object ? { -readonly [Key in keyof T]: Got<T[Key]> } : Plain<T>;
    type Given<T> = Json extends T ? unknown : T extends Uint8Array ? string | Uint8Array | readonly number[]
      : T extends readonly [unknown, ...unknown[]] ? { readonly [Key in keyof T]: Given<T[Key]> }
      : T extends readonly (infer Item)[] ? readonly Given<Item>[]
      : T extends object ? (string extends keyof T ? { -readonly [Key in keyof T]: Given<T[Key]> } : Flat<
        { -readonly [Key in keyof T as Exclude<Key, Omissible<T>>]: Given<T[Key]> } &
        { -readonly [Key in keyof T as Extract<Key, Omissible<T>>]?: Given<T[Key]> }>) : Plain<T>;
    declare function spell<T>(): T extends infer Spelled ? Spelled : never;
    ${probes.map(([name, type]) => `export const ${name} = { type: spell<${type}>() };`).join("\n")}`;
}

function compileProbes(): string {
  const staging = mkdtempSync(join(tmpdir(), "girih-types-"));
  try {
    const tsconfig = { compilerOptions: { ...compilerOptions, types: [], noCheck: true } };
    writeFileSync(join(staging, "tsconfig.json"), JSON.stringify(tsconfig));
    writeFileSync(join(staging, "probes.ts"), probeSource());
    const build = Bun.spawnSync([process.execPath, "build", "probes.ts", "--dts", "--outdir=out"], { cwd: staging });
    if (!build.success) throw new Error(build.stderr.toString().trim() || `Stopped by ${build.signalCode}.`);
    const [path] = new Bun.Glob("out/**/probes.d.ts").scanSync({ cwd: staging, dot: true, absolute: true });
    return readFileSync(path!, "utf8");
  } finally {
    rmSync(staging, { recursive: true, force: true });
  }
}

/** The compiler adds `| undefined` to each optional field, which may have a nested type of many lines. */
function withoutUndefined(type: string): string {
  const shorter = type.replace(/^( +)(\w+\?: (?:.*\n(?:\1 .*\n)+\1(?=\}))*.*) \| undefined;$/gm, "$1$2;");
  return shorter === type ? type : withoutUndefined(shorter);
}

function oneLine(type: string): string {
  return withoutUndefined(type.replace(/bigint \| | \| bigint/g, ""))
    .replaceAll("<ArrayBufferLike>", "")
    .replace(/\((\w+)\)/g, "$1")
    .replace(/\/\*\*.*?\*\//gs, "")
    .replace(/\s+/g, " ")
    .replace(/\{ \[\w+: string\]: (\w+); \}/g, "Record<string, $1>")
    .replaceAll("; }", " }");
}

function describe(): PluginApi {
  const declarations = compileProbes().matchAll(/^export declare const (\w+): \{\s+type: (.*?);\n\};/gms);
  const types = new Map([...declarations].map(([, name, type]) => [name!, oneLine(type!)]));
  const named = new Map<string, string>();
  for (const name of Object.keys(NAMED)) {
    const spelled = types.get(`named${name}`)!;
    named.set(name, spelled);
    for (const [probe, type] of types)
      types.set(probe, type.replaceAll(`(${spelled})`, name).replaceAll(spelled, name));
  }
  const eventNames = /\((.*)\)/.exec(types.get("takesSubscribe")!)![0];
  return {
    named,
    commands: [...COMMANDS].map(([name, { summary, permission }]) => ({
      name: functionName(name),
      summary,
      permission,
      takes: types.get(`takes${name}`)?.replace(eventNames, "EventName"),
      gives: types.get(`gives${name}`),
    })),
    events: [...EVENTS].map(([name, { summary, permission }]) => ({
      name,
      summary,
      permission,
      gives: types.get(`data${name}`),
    })),
  };
}

let described: PluginApi | undefined;

export function pluginApi(): PluginApi {
  described ??= describe();
  return described;
}

function comment({ summary, permission }: Described): string {
  return `/** ${summary.replaceAll("*/", "*\\/")}${permission ? ` Needs ${permission}.` : ""} */`;
}

function signature(command: Described): string {
  const { name, takes, gives } = command;
  const isOptional = takes?.endsWith(" | undefined") || (takes?.startsWith("{") && !/\w: /.test(takes));
  const parameter = takes ? `value${isOptional ? "?" : ""}: ${takes}` : "";
  return `${comment(command)}\nexport function ${name}(${parameter}): ${gives ?? "void"};`;
}

/** The text of types/plugin.d.ts. */
export function pluginTypes(): string {
  const { commands, events, named } = pluginApi();
  const library = readFileSync(join(SOURCE, "plugins/sandbox/script/library.d.ts"), "utf8");
  return `// The types of "girih/plugin". Generated by scripts/generate-docs.ts: do not edit.

${[...named].map(([name, type]) => `export type ${name} = ${type};`).join("\n")}

/** The data of each event. */
export interface Events {
${events.map((event) => `  ${comment(event)}\n  ${event.name}: ${event.gives ?? "undefined"};`).join("\n")}
}

export type EventName = keyof Events;
/** What \`update\` is called with. */
export type Event = { [Name in EventName]: { type: Name; data: Events[Name] } }[EventName];

${commands.map(signature).join("\n")}
${library.replace(/^\/\/.*\n/, "")}
declare global {
  /** It writes to the session's log. */
  var console: Console;
  interface Console {
${["log", "debug", "info", "warn", "error"].map((level) => `    ${level}(...values: unknown[]): void;`).join("\n")}
  }
  function setTimeout(callback: () => void, milliseconds?: number): number;
  function setInterval(callback: () => void, milliseconds?: number): number;
  function clearTimeout(timer: number | undefined): void;
  function clearInterval(timer: number | undefined): void;
}
`;
}
