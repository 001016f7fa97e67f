import { nearestHint } from "../../base/nearest.ts";
import { keyName, parseKey, parseLiberalKey } from "../../input/key.ts";
import type { ActionCall } from "../../protocol/action-call.ts";
import type { ActionScope, ConfigContext } from "../context.ts";
import { kdlError, quoted } from "../kdl/errors.ts";
import { requireBlock, requireStrings } from "../kdl/fields.ts";
import { booleanOf, type KdlNode, type Position } from "../kdl/nodes.ts";
import type { Warnings } from "../kdl/warnings.ts";
import type { Options } from "../options/options.ts";
import { defaultKeymap } from "./default-keys.ts";
import type { Keymap, KeyName } from "./keymap.ts";
import { MODES, type Mode, modeNamed, ZELLIJ_MODES } from "./modes.ts";

/** One step of a `keybinds` block: in each of its modes, clear, then bind, then unbind. */
export interface KeyEdit {
  modes: readonly Mode[];
  clear?: boolean;
  bind?: readonly (readonly [KeyName, readonly ActionCall[]])[];
  unbind?: readonly KeyName[];
}

/** Told of each `unbind` of a key that none of its modes has at that point. */
export type IdleUnbindListener = (edit: KeyEdit, key: KeyName) => void;

const SHARED_BLOCKS = ["shared", "shared_except", "shared_among"];
const CLEAR = "clear-defaults";
/** The words of a key that are most easily misspelt. */
const KEY_WORDS =
  "Ctrl Alt Shift Super Left Right Up Down Home End PageUp PageDown Backspace Delete Insert Tab Esc Enter Space";

export function readMode(word: string, at: Position, extended: boolean, others: readonly string[] = []): Mode {
  const mode = modeNamed(word);
  if (mode && (extended || mode !== "copy")) return mode;
  if (mode)
    throw kdlError(at, "Zellij has no copy mode, and would refuse this file.", "Move it into girih { keybinds { } }.");
  const hint = nearestHint(word, [...(extended ? MODES : ZELLIJ_MODES), ...others]);
  throw kdlError(at, `${quoted(word)} is not a mode.`, hint ?? `The modes are ${ZELLIJ_MODES.join(", ")}.`);
}

function keyHint(text: string): string {
  const meant = parseLiberalKey(text);
  if (meant) return `Did you mean ${quoted(keyName(meant))}?`;
  const known = KEY_WORDS.toLowerCase().split(" ");
  const slip = text.split(" ").find((word) => word.length > 1 && !known.includes(word.toLowerCase()));
  const usual = 'A key is any of Ctrl, Alt, Shift and Super, then one character or name, as in "Ctrl Alt Left".';
  return (slip && nearestHint(slip, KEY_WORDS.split(" "))) || usual;
}

function readKeys(node: KdlNode, warnings: Warnings): { key: KeyName; at: Position }[] {
  const written = requireStrings(node);
  if (written.length === 0) warnings.add(node.at, `This ${node.name} names no key, and is ignored.`);
  return written.flatMap(({ text, at }) => {
    const key = parseKey(text);
    if (key) return [{ key: keyName(key), at }];
    if (!parseKey(text.replace(/[^\P{Cc}\s]$/u, "x")))
      throw kdlError(at, `${quoted(text)} is not a key.`, keyHint(text));
    warnings.add(at, "No key has a control character for its name, so this is ignored.", 'Write "Esc" or "Ctrl a".');
    return [];
  });
}

/** Reads `keybinds` blocks into edits, and remembers where each `unbind` stood. */
export class KeybindsReader {
  readonly edits: KeyEdit[] = [];
  private readonly unbindPlaces = new Map<KeyEdit, Map<KeyName, Position>>();

  constructor(private readonly context: ConfigContext) {}

  /** Whatever their order in the file, shared blocks apply first, then each mode's, then the top-level `unbind`. */
  read(keybinds: KdlNode, scope: ActionScope): void {
    const { extended, warnings } = scope;
    const all = extended ? MODES : ZELLIJ_MODES;
    const blocks = requireBlock(keybinds);
    if (this.clears(keybinds, warnings)) this.edits.push({ modes: all, clear: true });
    for (const block of blocks.filter(({ name }) => SHARED_BLOCKS.includes(name))) {
      const clearing = block.props.get(CLEAR);
      if (clearing) throw kdlError(clearing.nameAt, `${CLEAR} goes on keybinds or on a mode, not on ${block.name}.`);
      const named = requireStrings(block).map(({ text, at }) => readMode(text, at, extended));
      const modes = all.filter((mode) => named.includes(mode) === (block.name === "shared_among"));
      if (modes.length > 0) this.readBlock(block, { modes }, scope);
      else warnings.add(block.at, `This ${block.name} covers no mode, and is ignored.`);
    }
    for (const block of blocks.filter(({ name }) => name !== "unbind" && !SHARED_BLOCKS.includes(name))) {
      if (block.name === "bind") throw kdlError(block.at, "A bind goes inside the block of a mode, or a shared block.");
      const mode = readMode(block.name, block.at, extended, ["unbind", ...SHARED_BLOCKS]);
      this.readBlock(block, { modes: [mode], clear: this.clears(block, warnings) }, scope);
    }
    const unbinds = blocks.filter(({ name }) => name === "unbind");
    this.add({ modes: all }, [...warnings.firstOfEach(unbinds, ["unbind"], "unbind").values()], warnings);
  }

  /** Warns of each `unbind` that finds nothing to remove once the edits `below` have been made. */
  warnOfIdleUnbinds(preset: Options["keybind_preset"], below: readonly KeyEdit[], warnings: Warnings): void {
    if (this.unbindPlaces.size === 0) return;
    buildKeymap(preset, [...below, ...this.edits], (edit, key) => {
      const at = this.unbindPlaces.get(edit)?.get(key);
      if (at) warnings.add(at, `${quoted(key)} is not bound here, so unbinding it does nothing.`);
    });
  }

  private clears(node: KdlNode, warnings: Warnings): boolean {
    if (node.args[0]) warnings.add(node.args[0].at, `${node.name} takes no arguments, so this is ignored.`);
    for (const [name, { nameAt }] of node.props) {
      if (name !== CLEAR) warnings.unknown(nameAt, name, `a property of ${node.name}`, [CLEAR]);
    }
    const given = node.props.get(CLEAR);
    if (given && booleanOf(given) === undefined)
      throw kdlError(given.at, `${CLEAR} takes true or false, with no quotes.`);
    return booleanOf(given) ?? false;
  }

  private readBlock(block: KdlNode, edit: KeyEdit, scope: ActionScope): void {
    const lines = requireBlock(block);
    const bind = lines.flatMap((line) => {
      if (line.name === "unbind") return [];
      if (line.name !== "bind") {
        const message = `${quoted(line.name)} cannot stand here: a mode holds only bind and unbind.`;
        throw kdlError(line.at, message, nearestHint(line.name, ["bind", "unbind"]));
      }
      const keys = readKeys(line, scope.warnings);
      const actions = requireBlock(line).map((node) => this.context.readAction(node, scope));
      return keys.map(({ key }) => [key, actions] as const);
    });
    this.add(
      { ...edit, bind },
      lines.filter(({ name }) => name === "unbind"),
      scope.warnings,
    );
  }

  private add(step: KeyEdit, unbinds: readonly KdlNode[], warnings: Warnings): void {
    const places = new Map(unbinds.flatMap((node) => readKeys(node, warnings)).map(({ key, at }) => [key, at]));
    const edit = { ...step, unbind: [...places.keys()] };
    this.edits.push(edit);
    if (places.size > 0) this.unbindPlaces.set(edit, places);
  }
}

export function buildKeymap(
  preset: Options["keybind_preset"],
  edits: readonly KeyEdit[],
  onIdleUnbind?: IdleUnbindListener,
): Keymap {
  const keymap = defaultKeymap(preset);
  const copyKeys = new Map(keymap.copy);
  for (const edit of edits) {
    const { modes, clear, bind = [], unbind = [] } = edit;
    for (const mode of modes) {
      // Copy mode keeps its own keys, or there would be no way out of it.
      if (clear) keymap[mode] = new Map(mode === "copy" ? copyKeys : []);
      for (const [key, actions] of bind) keymap[mode].set(key, actions);
    }
    for (const key of unbind) {
      const removed = modes.filter((mode) => keymap[mode].delete(key));
      if (removed.length === 0) onIdleUnbind?.(edit, key);
    }
  }
  return keymap;
}
