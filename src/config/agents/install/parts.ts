// The three things that are installed for an agent, each as functions of one file's text. Undefined is no file.

import { isDeepStrictEqual } from "node:util";
import skillText from "../../../../skills/girih/SKILL.md" with { type: "text" };
import type { Hook, HookSettings, McpSettings } from "./declaration.ts";
import { addValue, type Format, isTable, type KeyPath, removeValue, valueAt } from "./format.ts";
import { json } from "./json.ts";
import { toml } from "./toml.ts";

/** `custom` is something of the user's own in that place, which is left alone. `unavailable` cannot be added yet. */
export type Standing = "installed" | "outdated" | "missing" | "custom" | "unavailable";
export type Text = string | undefined;

export interface Part {
  name: "hooks" | "mcp" | "skill";
  path: string;
  standing(text: Text): Standing;
  /** For a text in which it is missing. */
  add(text: Text): string;
  /** For a text in which it is installed or outdated. */
  remove(text: string): Text;
}

const FILE_MARK = "Written by `girih agent install`, which replaces it.";
/** A variable in the bundled entries, which tells them from one that a user wrote. */
const ENTRY_MARK = "GIRIH_INSTALLED";
const SERVER_NAME = "girih";
/** What `hookCommand` writes, and what the manual of version 0.1 had users write. */
const OWN_COMMAND = /^\[ -z "\$GIRIH" \] \|\| girih (agent hook\b|action set-pane-state (working|blocked|idle)$)/;

function formatOf(path: string): Format {
  return path.endsWith(".toml") ? toml : json;
}

/** Parsers may give tables no prototype. */
function isSame(one: unknown, other: unknown): boolean {
  return isDeepStrictEqual(structuredClone(one), structuredClone(other));
}

/** The redirection and `true` are for a `girih` that is missing or too old: agents act on a hook's output and status. */
function hookCommand({ state }: Hook): string {
  return `[ -z "$GIRIH" ] || girih agent hook${state ? ` ${state}` : ""} >/dev/null 2>&1 || true`;
}

function listAt(root: unknown, path: KeyPath): unknown[] {
  const value = valueAt(root, path);
  return Array.isArray(value) ? value : [];
}

/** girih's hooks in a file: each one's group as it would be with no other hook in it, and what to remove. */
function ownHooks(root: unknown): { event: string; group: unknown; path: KeyPath }[] {
  const events = valueAt(root, ["hooks"]);
  return Object.keys(isTable(events) ? events : {}).flatMap((event) =>
    listAt(events, [event]).flatMap((group, place) =>
      listAt(group, ["hooks"]).flatMap((hook, index, { length }) => {
        if (!OWN_COMMAND.test(String(valueAt(hook, ["command"])))) return [];
        const path = length === 1 ? ["hooks", event, place] : ["hooks", event, place, "hooks", index];
        return { event, group: { ...(group as object), hooks: [hook] }, path };
      }),
    ),
  );
}

export function hooksPart(path: string, { on, timeout }: HookSettings): Part {
  const format = formatOf(path);
  const wanted = on.map((hook) => {
    const handler = { type: "command", command: hookCommand(hook), ...(timeout && { timeout }) };
    return { event: hook.event, group: { ...(hook.matcher && { matcher: hook.matcher }), hooks: [handler] } };
  });
  const remove = (text: string): string => {
    const [found] = ownHooks(format.read(text));
    return found ? remove(removeValue(format, text, found.path)) : text;
  };
  return {
    name: "hooks",
    path,
    standing(text = ""): Standing {
      const found = ownHooks(format.read(text));
      if (found.length === 0) return "missing";
      const has = (hook: object): boolean => found.some(({ event, group }) => isSame({ event, group }, hook));
      return found.length === wanted.length && wanted.every(has) ? "installed" : "outdated";
    },
    add: (start = "") =>
      wanted.reduce((text, { event, group }) => {
        const place = listAt(format.read(text), ["hooks", event]).length;
        return addValue(format, text, ["hooks", event, place], group);
      }, start),
    remove,
  };
}

export function mcpPart(path: string, { key, entry }: McpSettings, program: string): Part {
  const format = formatOf(path);
  const keyPath = [key, SERVER_NAME];
  const wanted = JSON.parse(entry, (_, value) => (value === "{girih}" ? program : value));
  return {
    name: "mcp",
    path,
    standing(text = ""): Standing {
      const found = valueAt(format.read(text), keyPath);
      if (found === undefined) return "missing";
      if (!JSON.stringify(found).includes(ENTRY_MARK)) return isSame(found, wanted) ? "installed" : "custom";
      // Agents and users add settings to an entry, such as tools that need no approval, and flags to its command.
      const named = (value: unknown): unknown => [valueAt(value, ["command"])].flat()[0];
      return named(found) === named(wanted) ? "installed" : "outdated";
    },
    add: (text = "") => addValue(format, text, keyPath, wanted),
    remove: (text) => removeValue(format, text, keyPath),
  };
}

function wholeFile(name: Part["name"], path: string, wanted: string): Part {
  return {
    name,
    path,
    standing(text): Standing {
      if (text === undefined) return "missing";
      if (text.replaceAll("\r\n", "\n") === wanted) return "installed";
      return text.includes(FILE_MARK) ? "outdated" : "custom";
    },
    add: () => wanted,
    remove: () => undefined,
  };
}

export function pluginPart(path: string, source: string, isAvailable: boolean): Part {
  const part = wholeFile("hooks", path, `// ${FILE_MARK}\n${source}`);
  return { ...part, standing: (text) => (text === undefined && !isAvailable ? "unavailable" : part.standing(text)) };
}

export function skillPart(folder: string): Part {
  return wholeFile("skill", `${folder}/girih/SKILL.md`, `${skillText}\n<!-- ${FILE_MARK} -->\n`);
}
