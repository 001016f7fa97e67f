// Functions of `node:path` for a user's paths. Bun's own put U+FFFD for the lone surrogates that stand for bytes that
// are not UTF-8 (see os-string.ts), so each is escaped as NUL, which no path has, and its number.

import * as path from "node:path";

function keepingBytes(operation: (...parts: string[]) => string): (...parts: string[]) => string {
  return (...parts) => {
    if (parts.every((part) => part.isWellFormed())) return operation(...parts);
    const escaped = parts.map((part) => part.replace(/\p{Surrogate}/gu, (unit) => `\0${unit.charCodeAt(0)}`));
    return operation(...escaped).replace(/\0(\d{5})/g, (_, code: string) => String.fromCharCode(Number(code)));
  };
}

export const resolve: (...parts: string[]) => string = keepingBytes(path.resolve);
export const dirname: (path: string) => string = keepingBytes(path.dirname);
export const relative: (from: string, to: string) => string = keepingBytes(path.relative);
