import { quoteKdl } from "../../config/kdl/strings.ts";
import type { Keymap, KeyName } from "../../config/keymap.ts";
import { MODES, type Mode, modeTitle, ZELLIJ_MODES } from "../../config/modes.ts";
import type { ActionCall, Json } from "../../protocol/action-call.ts";
import { pascalCase } from "./names.ts";
import { OWN_SEARCH_OPTIONS, zellijActions } from "./zellij.ts";

export interface KeyGroup {
  modes: Mode[];
  /** Zellij would refuse these, so they belong in the `girih` block. */
  own: boolean;
  /** The keys, under the text of the actions that they are bound to. */
  keys: Map<string, KeyName[]>;
}

function zellijName(action: string): string | undefined {
  return [...zellijActions()].find(([, each]) => each.action === action)?.[0];
}

function isOwn({ name, args = {} }: ActionCall): boolean {
  return !zellijName(name) || args.mode === "copy" || OWN_SEARCH_OPTIONS.some((option) => option === args.option);
}

function writeValue([name, value]: [string, Json | undefined]): string {
  if (Array.isArray(value)) return value.join(" ");
  if (typeof value === "string") return quoteKdl(name === "mode" ? modeTitle(value as Mode) : pascalCase(value));
  return value === true ? quoteKdl(name) : String(value);
}

/** It covers the arguments that default keys have: choices, numbers, and flags that are written as a word. */
function writeAction({ name, args = {} }: ActionCall): string {
  const values = Object.entries(args).map(writeValue).join(" ");
  const title = zellijName(name) ?? pascalCase(name);
  // Zellij's Resize takes its words in one string.
  return values ? `${title} ${name === "resize" ? values.replace('" "', " ") : values};` : `${title};`;
}

/** Gathers a preset's keys by the modes that they work in: the widely shared first, then each mode's own. */
export function groupKeys(keymap: Keymap): KeyGroup[] {
  const bindings = MODES.flatMap((mode) =>
    [...keymap[mode]].map(([key, actions]) => ({
      mode,
      key,
      text: actions.map(writeAction).join(" "),
      own: mode === "copy" || actions.some(isOwn),
    })),
  );
  const groups = new Map<string, KeyGroup>();
  for (const same of Map.groupBy(bindings, ({ key, text, own }) => `${key}\n${text}\n${own}`).values()) {
    const { key, text, own } = same[0]!;
    const modes = same.map(({ mode }) => mode);
    const group = groups.getOrInsert(`${modes} ${own}`, { modes, own, keys: new Map() });
    group.keys.getOrInsert(text, []).push(key);
  }
  const rank = ({ modes }: KeyGroup): number => (modes.length > 1 ? -modes.length : MODES.indexOf(modes[0]!));
  return [...groups.values()].sort((one, other) => rank(one) - rank(other));
}

/** The modes that a group leaves out, if those are the shorter list. */
export function modesExcepted({ modes, own }: KeyGroup): Mode[] | undefined {
  const others = (own ? MODES : ZELLIJ_MODES).filter((mode) => !modes.includes(mode));
  return others.length < modes.length ? others : undefined;
}

function blockHead(group: KeyGroup): string {
  if (group.modes.length === 1) return group.modes[0]!;
  const excepted = modesExcepted(group);
  return `${excepted ? "shared_except" : "shared_among"} ${(excepted ?? group.modes).map(quoteKdl).join(" ")}`;
}

export function writeBlock(head: string, lines: readonly string[]): string[] {
  return [`${head} {`, ...lines.map((line) => `    ${line}`), "}"];
}

/** The lines of a `keybinds` block. */
export function writeKeybinds(groups: readonly KeyGroup[]): string[] {
  const binds = ({ keys }: KeyGroup): string[] =>
    [...keys].map(([text, names]) => `bind ${names.map(quoteKdl).join(" ")} { ${text} }`);
  return writeBlock(
    "keybinds",
    groups.flatMap((group) => writeBlock(blockHead(group), binds(group))),
  );
}
