// Tells a command's flags from its operands.

import { failed, type UserError } from "../../base/errors.ts";
import { textOf } from "./print.ts";
import type { Argument, Flags, FlagValues, ParsedCommand, Signature } from "./syntax.ts";

export function readArguments(
  signature: Signature,
  words: readonly Argument[],
): Pick<ParsedCommand, "flags" | "operands"> {
  const refusal = (reason: string): UserError => failed(`command ${signature.name}: ${reason}`);
  const flags: Record<string, (Argument | true)[]> = {};
  let next = 0;
  for (let word = words[next]; typeof word === "string" && word.length > 1 && word[0] === "-"; word = words[next]) {
    next++;
    if (word === "--") break;
    for (let at = 1; at < word.length; at++) {
      const letter = word[at]!;
      if (letter === "?") throw failed(`usage: ${signature.name} ${signature.usage}`);
      if (!/[A-Za-z\d]/.test(letter)) throw refusal(`invalid flag -${String.fromCodePoint(word.codePointAt(at)!)}`);
      const place = signature.flags.indexOf(letter);
      if (place < 0) throw refusal(`unknown flag -${letter}`);
      flags[letter] ??= [];
      if (signature.flags[place + 1] !== ":") {
        flags[letter].push(true);
        continue;
      }
      const value = word.slice(at + 1) || words[next++];
      if (typeof value === "object") throw refusal(`-${letter} argument must be a string`);
      if (value === undefined && signature.flags[place + 2] !== ":") throw refusal(`-${letter} expects an argument`);
      flags[letter].push(value ?? true);
      break;
    }
  }
  const operands = words.slice(next);
  const { takesBlock } = signature;
  const misplaced = operands.findIndex(
    (operand, index) => typeof operand !== "string" && !takesBlock?.(index, flagsOf(flags), operands),
  );
  if (misplaced >= 0) throw refusal(`argument ${misplaced + 1} must be "string"`);
  const [least, most] = signature.operands;
  if (operands.length < least) throw refusal(`too few arguments (need at least ${least})`);
  if (most >= 0 && operands.length > most) throw refusal(`too many arguments (need at most ${most})`);
  return { flags, operands };
}

export function flagsOf(values: FlagValues): Flags {
  const all = (letter: string): string[] =>
    values[letter]?.flatMap((value) => (value === true ? [] : [textOf(value)])) ?? [];
  return {
    has: (letter) => values[letter] !== undefined,
    count: (letter) => values[letter]?.length ?? 0,
    get: (letter) => all(letter).at(-1),
    all,
  };
}
