import { quoteKdl } from "../../config/kdl/strings.ts";
import type { Keymap, KeyName } from "../../config/keys/keymap.ts";
import { blockHead, MODES, type Mode } from "../../config/keys/modes.ts";
import type { ActionCall } from "../../protocol/action-call.ts";
import { writeBinding, writeCall } from "./binding-text.ts";

export interface KeyGroup {
  modes: Mode[];
  /** Zellij would refuse these, so they belong in the `girih` block. */
  own: boolean;
  /** The keys, under the text of the actions that they are bound to. */
  keys: Map<string, KeyName[]>;
}

/** Zellij would refuse the first kind, and could not open the second. */
function isOwn(call: ActionCall): boolean {
  return writeCall(call).own || call.args?.url === "command-palette" || call.args?.url === "zellij:key-list";
}

/** Gathers a preset's keys by the modes that they work in: the widely shared first, then each mode's own. */
export function groupKeys(keymap: Keymap): KeyGroup[] {
  const bindings = MODES.flatMap((mode) =>
    [...keymap[mode]].map(([key, actions]) => ({
      mode,
      key,
      text: writeBinding(actions).text,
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

export function writeBlock(head: string, lines: readonly string[]): string[] {
  return [`${head} {`, ...lines.map((line) => `    ${line}`), "}"];
}

/** The lines of a `keybinds` block. */
export function writeKeybinds(groups: readonly KeyGroup[]): string[] {
  const binds = ({ keys }: KeyGroup): string[] =>
    [...keys].map(([text, names]) => `bind ${names.map(quoteKdl).join(" ")} { ${text} }`);
  return writeBlock(
    "keybinds",
    groups.flatMap((group) => writeBlock(blockHead(group.modes, group.own), binds(group))),
  );
}
