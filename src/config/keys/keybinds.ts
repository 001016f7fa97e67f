import { nearestHint } from "../../base/nearest.ts";
import { keyName, parseKey, parseLiberalKey } from "../../input/key.ts";
import type { ActionCall } from "../../protocol/action-call.ts";
import type { ActionScope, ConfigContext } from "../context.ts";
import { kdlError, quoted } from "../kdl/errors.ts";
import { requireBlock, requireStrings } from "../kdl/fields.ts";
import { booleanOf, type KdlNode, type Position } from "../kdl/nodes.ts";
import type { Warnings } from "../kdl/warnings.ts";
import type { Options } from "../options/options.ts";
import { isCondition } from "./branches.ts";
import { EMACS_COPY_KEYS } from "./copy-keys.ts";
import { defaultKeymap } from "./default-keys.ts";
import type { Keymap, KeyName, UserMode } from "./keymap.ts";
import { MODES, type Mode, modeNamed, ZELLIJ_MODES } from "./modes.ts";
import { bindPrefix, prefixTable } from "./prefix-keys.ts";
import { bindKey, isSequence, keysIn, MAX_SEQUENCE_KEYS } from "./sequences.ts";

/** One step of a `keybinds` block: in each of its modes, clear, then bind, then unbind. */
export interface KeyEdit {
  modes: readonly Mode[];
  clear?: boolean;
  bind?: readonly (readonly [KeyName, readonly ActionCall[]])[];
  unbind?: readonly KeyName[];
}

/** A `mode` block, as plain data. */
export interface ModeDeclaration {
  name: string;
  oneKey: boolean;
  bind: NonNullable<KeyEdit["bind"]>;
}

/** The options that choose the keys which edits are laid over. */
export type KeyOptions = Partial<Pick<Options, "keybind_preset" | "prefix" | "copy_mode_keys">>;

/** Told of each `unbind` of a key that none of its modes has at that point. */
export type IdleUnbindListener = (edit: KeyEdit, key: KeyName) => void;

const SHARED_BLOCKS = ["shared", "shared_except", "shared_among"];
const CLEAR = "clear-defaults";
const ONE_KEY = "one_key";
const MODE_NAME = /^[\p{L}\p{N}_-]{1,32}$/u;
const OWN_BLOCK_HINT = "Move it into girih { keybinds { } }.";
/** The words of a key that are most easily misspelt. */
const KEY_WORDS =
  "Ctrl Alt Shift Super Left Right Up Down Home End PageUp PageDown Backspace Delete Insert Tab Esc Enter Space";

export function readMode(word: string, at: Position, extended: boolean, others: readonly string[] = []): Mode {
  const mode = modeNamed(word);
  if (mode && (extended || mode !== "copy")) return mode;
  if (mode) throw kdlError(at, "Zellij has no copy mode, and would refuse this file.", OWN_BLOCK_HINT);
  const hint = nearestHint(word, [...(extended ? MODES : ZELLIJ_MODES), ...others]);
  throw kdlError(at, `${quoted(word)} is not a mode.`, hint ?? `The modes are ${ZELLIJ_MODES.join(", ")}.`);
}

function keyHint(text: string): string {
  if (/[^\P{Zs} ]./u.test(text)) return "It has a no-break space, or another that only looks like a plain one.";
  const meant = parseLiberalKey(text);
  if (meant) return `Did you mean ${quoted(keyName(meant))}?`;
  const known = KEY_WORDS.toLowerCase().split(" ");
  const slip = text.split(" ").find((word) => word.length > 1 && !known.includes(word.toLowerCase()));
  const usual = 'A key is any of Ctrl, Alt, Shift and Super, then one character or name, as in "Ctrl Alt Left".';
  return (slip && nearestHint(slip, KEY_WORDS.split(" "))) || usual;
}

/** The canonical name of a key, or else an error that says what may have been meant. */
export function requireKey(text: string, at: Position): KeyName {
  const key = parseKey(text);
  if (!key) throw kdlError(at, `${quoted(text)} is not a key.`, keyHint(text));
  return keyName(key);
}

function readSequence(text: string, at: Position, extended: boolean): KeyName {
  const keys = keysIn(text);
  if (!extended) throw kdlError(at, `${quoted(text)} is not a key. Zellij has no sequences of keys.`, OWN_BLOCK_HINT);
  if (keys.length > MAX_SEQUENCE_KEYS) throw kdlError(at, `A sequence has at most ${MAX_SEQUENCE_KEYS} keys.`);
  return keys.map((key) => requireKey(key, at)).join(" ");
}

function readKeys(node: KdlNode, { warnings, extended }: ActionScope): { key: KeyName; at: Position }[] {
  const written = requireStrings(node);
  if (written.length === 0) warnings.add(node.at, `This ${node.name} names no key, and is ignored.`);
  return written.flatMap(({ text, at }) => {
    const key = parseKey(text);
    if (key) return [{ key: keyName(key), at }];
    if (isSequence(text) && keysIn(text).every(parseKey)) return [{ key: readSequence(text, at, extended), at }];
    if (!parseKey(text.replace(/[^\P{Cc}\s]$/u, "x")))
      throw kdlError(at, `${quoted(text)} is not a key.`, keyHint(text));
    warnings.add(at, "No key has a control character for its name, so this is ignored.", 'Write "Esc" or "Ctrl a".');
    return [];
  });
}

/** Reads `keybinds` blocks into edits, and remembers where each `unbind` stood. */
export class KeybindsReader {
  readonly edits: KeyEdit[] = [];
  readonly userModes: ModeDeclaration[] = [];
  private readonly unbindPlaces = new Map<KeyEdit, Map<KeyName, Position>>();

  private readonly modeNames: Set<string>;

  /** `modesBelow` are the user's modes in other layers, which a binding may enter too. */
  constructor(
    private readonly context: ConfigContext,
    modesBelow: readonly string[] = [],
  ) {
    this.modeNames = new Set(modesBelow);
  }

  /** Whatever their order in the file, shared blocks apply first, then each mode's, then the top-level `unbind`. */
  read(keybinds: KdlNode, scope: ActionScope): void {
    const { extended, warnings } = scope;
    const all = extended ? MODES : ZELLIJ_MODES;
    const blocks = requireBlock(keybinds).filter(({ name }) => name !== "mode");
    this.readUserModes(
      requireBlock(keybinds).filter(({ name }) => name === "mode"),
      scope,
    );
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
    this.add({ modes: all }, [...warnings.firstOfEach(unbinds, ["unbind"], "unbind").values()], scope);
  }

  /** Warns of each `unbind` that finds nothing to remove once the edits `below` have been made. */
  warnOfIdleUnbinds(options: KeyOptions, below: readonly KeyEdit[], warnings: Warnings): void {
    if (this.unbindPlaces.size === 0) return;
    buildKeymap(options, [...below, ...this.edits], (edit, key) => {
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

  /** All are named before any is read, since one may enter another. */
  private readUserModes(blocks: readonly KdlNode[], scope: ActionScope): void {
    const names = blocks.map((block) => {
      if (!scope.extended)
        throw kdlError(block.at, "Zellij has no modes of your own, and would refuse this file.", OWN_BLOCK_HINT);
      const [name, extra] = block.args;
      if (typeof name?.value !== "string" || extra || !MODE_NAME.test(name.value))
        throw kdlError((extra ?? name ?? block).at, "A mode takes one name, of up to 32 letters, digits, - and _.");
      if (modeNamed(name.value.toLowerCase()))
        throw kdlError(name.at, `${quoted(name.value)} is a built-in mode.`, "Choose another name.");
      this.modeNames.add(name.value);
      return name.value;
    });
    for (const [index, block] of blocks.entries()) {
      for (const [name, { nameAt }] of block.props) {
        if (name !== ONE_KEY) scope.warnings.unknown(nameAt, name, "a property of mode", [ONE_KEY]);
      }
      const oneKey = block.props.get(ONE_KEY);
      if (oneKey && booleanOf(oneKey) === undefined)
        throw kdlError(oneKey.at, `${ONE_KEY} takes true or false, with no quotes.`);
      const unbind = requireBlock(block).find(({ name }) => name === "unbind");
      if (unbind) throw kdlError(unbind.at, "A mode of your own starts empty, so it has nothing to unbind.");
      this.userModes.push({
        name: names[index]!,
        oneKey: booleanOf(oneKey) ?? false,
        bind: this.readBinds(block, scope),
      });
    }
  }

  private readAction(node: KdlNode, scope: ActionScope): ActionCall {
    const [first] = node.args;
    const isOwnMode = scope.extended && this.modeNames.has(String(first?.value));
    if (node.name === "SwitchToMode" && isOwnMode)
      return this.context.readAction({ ...node, name: "EnterMode" }, scope);
    const call = this.context.readAction(node, scope);
    const name = String(call.args?.name);
    if (call.name === "enter-mode" && !this.modeNames.has(name))
      throw kdlError((first ?? node).at, `No mode block declares ${quoted(name)}.`, nearestHint(name, this.modeNames));
    return call;
  }

  private readBinds(block: KdlNode, scope: ActionScope): ModeDeclaration["bind"] {
    return requireBlock(block).flatMap((line) => {
      if (line.name === "unbind") return [];
      if (line.name !== "bind") {
        const message = `${quoted(line.name)} cannot stand here: a mode holds only bind and unbind.`;
        throw kdlError(line.at, message, nearestHint(line.name, ["bind", "unbind"]));
      }
      const keys = readKeys(line, scope);
      const nodes = requireBlock(line);
      const actions = nodes.map((node) => this.readAction(node, scope));
      if (actions.some(isCondition) && !isCondition(actions[0]!))
        throw kdlError(nodes[0]!.at, "A binding with conditions has to start with one.");
      return keys.map(({ key }) => [key, actions] as const);
    });
  }

  private readBlock(block: KdlNode, edit: KeyEdit, scope: ActionScope): void {
    const unbinds = requireBlock(block).filter(({ name }) => name === "unbind");
    this.add({ ...edit, bind: this.readBinds(block, scope) }, unbinds, scope);
  }

  private add(step: KeyEdit, unbinds: readonly KdlNode[], scope: ActionScope): void {
    const places = new Map(unbinds.flatMap((node) => readKeys(node, scope)).map(({ key, at }) => [key, at]));
    const edit = { ...step, unbind: [...places.keys()] };
    this.edits.push(edit);
    if (places.size > 0) this.unbindPlaces.set(edit, places);
  }
}

export function buildKeymap(
  { keybind_preset, prefix, copy_mode_keys }: KeyOptions,
  edits: readonly KeyEdit[],
  onIdleUnbind?: IdleUnbindListener,
): Keymap {
  const keymap = defaultKeymap(keybind_preset);
  if (copy_mode_keys === "emacs")
    keymap.copy = new Map(EMACS_COPY_KEYS.flatMap(([keys, ...actions]) => keys.map((key) => [key, actions])));
  const copyKeys = new Map(keymap.copy);
  if (prefix) {
    keymap.tmux = new Map(prefixTable());
    for (const mode of MODES) bindPrefix(keymap[mode], mode, prefix);
  }
  for (const edit of edits) {
    const { modes, clear, bind = [], unbind = [] } = edit;
    for (const mode of modes) {
      if (clear) {
        // Copy mode keeps its own keys, or there would be no way out of it. The prefix is no default but was asked
        // for, so its table goes only when tmux mode itself is cleared.
        const keepsTable = mode === "tmux" && prefix && modes.length > 1;
        keymap[mode] = new Map(mode === "copy" ? copyKeys : keepsTable ? prefixTable() : []);
        if (prefix) bindPrefix(keymap[mode], mode, prefix);
      }
      for (const [key, actions] of bind) bindKey(keymap[mode], key, actions);
    }
    for (const key of unbind) {
      const removed = modes.filter((mode) => keymap[mode].delete(key));
      if (removed.length === 0) onIdleUnbind?.(edit, key);
    }
  }
  return keymap;
}

export function buildUserModes(declarations: readonly ModeDeclaration[]): ReadonlyMap<string, UserMode> {
  const modes = declarations.map(({ name, oneKey, bind }) => {
    const keys = new Map<KeyName, readonly ActionCall[]>();
    for (const [key, actions] of bind) bindKey(keys, key, actions);
    return [name, { name, oneKey, keys }] as const;
  });
  return new Map(modes);
}
