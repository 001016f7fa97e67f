import { chmodSync, closeSync, mkdirSync, openSync, readFileSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { failed } from "../base/errors.ts";
import { type After, within } from "../base/timeout.ts";
import { reasonOf, stampOf } from "../os/files/files.ts";
import { replacePrivateFile } from "../os/files/replace-file.ts";
import { tryLock } from "../os/ipc/descriptor.ts";
import { dataHome } from "./paths.ts";

const FORMAT = 1;
/** Several times what the most tokens and logins take. */
const MAX_FILE_BYTES = 8 * 1024 * 1024;
const LOCK_RETRY_MS = 5;
const LOCK_LIMIT_MS = 5000;
const HINT = "It is left as it is. Removing it revokes every token.";

/** A session token. Times are in milliseconds since 1970, and hashes are SHA-256 in hexadecimal. */
export interface StoredLogin {
  hash: string;
  expires: number;
}

export interface StoredToken {
  name: string;
  hash: string;
  readOnly: boolean;
  created: number;
  logins: StoredLogin[];
}

let cached: { stamp: string; tokens: readonly StoredToken[] } | undefined;

export function tokenFile(): string {
  return `${dataHome()}/girih/web/tokens.json`;
}

function isHash(value: unknown): boolean {
  return typeof value === "string" && /^[\da-f]{64}$/.test(value);
}

function isTime(value: unknown): boolean {
  return typeof value === "number" && !Number.isNaN(new Date(value).getTime());
}

function isToken(token: Partial<StoredToken> | null): boolean {
  return (
    typeof token?.name === "string" &&
    isHash(token.hash) &&
    typeof token.readOnly === "boolean" &&
    isTime(token.created) &&
    Array.isArray(token.logins) &&
    token.logins.every((login) => isHash(login?.hash) && isTime(login.expires))
  );
}

function parse(path: string): StoredToken[] {
  let stored: { format?: unknown; tokens?: unknown } | null;
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats) return [];
    if (!stats.isFile() || stats.size > MAX_FILE_BYTES) throw new Error("it is too large, or is not a file");
    stored = JSON.parse(readFileSync(path, "utf8"));
  } catch (error) {
    throw failed(`Cannot read ${path}: ${error instanceof SyntaxError ? "it is damaged" : reasonOf(error)}.`, HINT);
  }
  if (stored?.format !== FORMAT)
    throw failed(`${path} is not in format ${FORMAT}, which is all that this version of girih reads.`, HINT);
  if (Array.isArray(stored.tokens) && stored.tokens.every(isToken)) return stored.tokens;
  throw failed(`Cannot read ${path}: it is damaged.`, HINT);
}

/** While the file is unchanged this costs one `stat`. */
export function readTokens(): readonly StoredToken[] {
  const path = tokenFile();
  const stamp = stampOf(path);
  if (stamp === undefined) return parse(path);
  if (cached?.stamp !== stamp) cached = { stamp, tokens: parse(path) };
  return cached.tokens;
}

/** Two writes within one tick of the system's clock can leave the same stamp. */
export function forgetReadTokens(): void {
  cached = undefined;
}

function openLock(path: string): number {
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    chmodSync(dirname(path), 0o700);
    return openSync(`${path}.lock`, "a", 0o600);
  } catch (error) {
    throw failed(`Cannot write ${path}: ${reasonOf(error)}.`);
  }
}

/** Lets `change` edit the list in place, with other processes kept out. If it throws, nothing is written. */
export async function changeTokens<Result>(change: (tokens: StoredToken[]) => Result, after?: After): Promise<Result> {
  const path = tokenFile();
  const lock = openLock(path);
  try {
    const limit = performance.now() + LOCK_LIMIT_MS;
    while (!tryLock(lock)) {
      if (performance.now() > limit) throw failed(`Another process is keeping ${path} locked.`, "Try again.");
      await within(new Promise(() => {}), LOCK_RETRY_MS, after);
    }
    const tokens = parse(path);
    for (const token of tokens) token.logins = token.logins.filter(({ expires }) => expires > Date.now());
    const result = change(tokens);
    replacePrivateFile(path, `${JSON.stringify({ format: FORMAT, tokens }, undefined, 2)}\n`);
    forgetReadTokens();
    return result;
  } finally {
    closeSync(lock);
  }
}
