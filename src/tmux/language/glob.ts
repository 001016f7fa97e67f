// Patterns as fnmatch reads them with no flags. Bun.Glob is for paths, and treats "/", "{" and "!" in other ways.

type Token = "*" | ((character: string) => boolean);

const CLASSES: Readonly<Record<string, RegExp>> = {
  alnum: /[\p{L}\d]/u,
  alpha: /\p{L}/u,
  blank: /[ \t]/,
  cntrl: /\p{Cc}/u,
  digit: /\d/,
  graph: /[^\s\p{Cc}]/u,
  lower: /\p{Ll}/u,
  print: /\P{Cc}/u,
  punct: /[\p{P}\p{S}]/u,
  space: /\s/,
  upper: /\p{Lu}/u,
  xdigit: /[\da-f]/i,
};
const TOKEN = /\[([!^]?)(\]?(?:\[:[a-z]+:\]|\\.|[^\]\\])*)\]|\\(.)|(.)/gsu;
const MEMBER = /\[:([a-z]+):\]|\\?(.)(?:-\\?(.))?/gsu;

function inSet(set: string, character: string): boolean {
  return set.matchAll(MEMBER).some(([, name, first = "", last = first]) => {
    if (name === undefined) return first <= character && character <= last;
    return Object.hasOwn(CLASSES, name) && CLASSES[name]!.test(character);
  });
}

function tokenOf([, negation, set, escaped, plain]: RegExpExecArray): Token {
  if (set !== undefined) return (character) => inSet(set, character) !== Boolean(negation);
  if (plain === "*") return "*";
  return (character) => plain === "?" || character === (escaped ?? plain);
}

/** It goes back only to the last star, so its time is at most the product of the two lengths. */
export function matchesGlob(pattern: string, text: string): boolean {
  const tokens = [...pattern.matchAll(TOKEN)].map(tokenOf);
  const characters = [...text];
  let [next, star, resumeAt] = [0, -1, 0];
  for (let at = 0; at < characters.length; ) {
    const token = tokens[next];
    if (token === "*") [star, resumeAt] = [next++, at];
    else if (token?.(characters[at]!)) [next, at] = [next + 1, at + 1];
    else if (star < 0) return false;
    else [next, at] = [star + 1, ++resumeAt];
  }
  return tokens.slice(next).every((token) => token === "*");
}
