// A sequence is bound like a key, under the names of its keys with spaces between them: "Ctrl x Shift f".

import type { ActionCall } from "../../protocol/action-call.ts";
import type { KeyName, ModeKeys } from "./keymap.ts";

export const MAX_SEQUENCE_KEYS = 8;

/** What a key leads to: actions, or the rest of the sequences that it starts. */
export type Step = readonly ActionCall[] | ModeKeys;

/** Every word but a modifier ends a key, so a sequence needs no separator. */
export function keysIn(sequence: string): string[] {
  return sequence.match(/(?:(?:ctrl|alt|shift|super)[ \t]+)*[^ \t]+/gi) ?? [];
}

export function isSequence(name: KeyName): boolean {
  return name.includes(" ") && keysIn(name).length > 1;
}

/** Binds a key or a sequence, in place of all that it would hide or be hidden by. */
export function bindKey(
  keys: Map<KeyName, readonly ActionCall[]>,
  name: KeyName,
  actions: readonly ActionCall[],
): void {
  const start = `${name} `;
  for (const other of keys.keys()) if (other.startsWith(start)) keys.delete(other);
  for (let end = name.indexOf(" "); end >= 0; end = name.indexOf(" ", end + 1)) keys.delete(name.slice(0, end));
  keys.set(name, actions);
}

const knownSteps = new WeakMap<ModeKeys, ReadonlyMap<KeyName, Step>>();

function findSteps(keys: ModeKeys): ReadonlyMap<KeyName, Step> {
  const single = new Map<KeyName, Step>();
  const started = new Map<KeyName, Map<KeyName, readonly ActionCall[]>>();
  for (const [name, actions] of keys) {
    const [first, ...rest] = keysIn(name);
    if (rest.length === 0) single.set(name, actions);
    else started.getOrInsert(first!, new Map()).set(rest.join(" "), actions);
  }
  return new Map([...single, ...started]);
}

/** What each key that can come next leads to. */
export function stepsOf(keys: ModeKeys): ReadonlyMap<KeyName, Step> {
  return knownSteps.getOrInsertComputed(keys, findSteps);
}

export function isActions(step: Step): step is readonly ActionCall[] {
  return Array.isArray(step);
}
