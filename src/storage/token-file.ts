// The file of the web's login tokens: its format, a cache of it, and the lock for changing it.

import { chmodSync, closeSync, mkdirSync, openSync } from "node:fs";
import { dirname } from "node:path";
import { failed } from "../base/errors.ts";
import { accepting, flag, list, matching, optional, record, text } from "../base/shape.ts";
import { type After, within } from "../base/timeout.ts";
import { reasonOf, stampOf } from "../os/files/files.ts";
import { tryLock } from "../os/ipc/descriptor.ts";
import { type JsonFile, readJsonFile, writeJsonFile } from "./json-file.ts";
import { dataHome } from "./paths.ts";

const LOCK_RETRY_MS = 5;
const LOCK_LIMIT_MS = 5000;

/** A session token. Times are in milliseconds since 1970, and hashes are SHA-256 in hexadecimal. */
export interface StoredLogin {
  hash: string;
  expires: number;
  remembered?: boolean;
}

export interface StoredToken {
  name: string;
  hash: string;
  readOnly: boolean;
  created: number;
  logins: StoredLogin[];
  /** The only sessions that it may watch. */
  sessions?: string[];
  expires?: number;
  /** It is a login link, which can log in until then. Using it makes this 0. */
  linkExpires?: number;
}

function isLimited({ sessions, expires, linkExpires }: StoredToken): boolean {
  return sessions !== undefined || expires !== undefined || linkExpires !== undefined;
}

/** Whether it is a link that can no longer log in, and has no login. */
export function isSpent({ linkExpires = Infinity, logins }: StoredToken): boolean {
  return linkExpires <= Date.now() && logins.every(({ expires }) => expires <= Date.now());
}

let cached: { stamp: string; tokens: readonly StoredToken[] } | undefined;

export function tokenFile(): string {
  return `${dataHome()}/girih/web/tokens.json`;
}

const hash = matching("a SHA-256 hash", /^[\da-f]{64}$/);
const time = accepting<number>(
  "a time",
  (value) => typeof value === "number" && !Number.isNaN(new Date(value).getTime()),
);

const TOKENS: JsonFile<StoredToken[]> = {
  path: tokenFile,
  format: 2,
  // A reader of format 1 would ignore the limits, so it must refuse a file that has any.
  formatFor: (tokens) => (tokens.some(isLimited) ? 2 : 1),
  field: "tokens",
  shape: list(
    record<StoredToken>({
      name: text,
      hash,
      readOnly: flag,
      created: time,
      logins: list(record<StoredLogin>({ hash, expires: time, remembered: optional(flag) })),
      sessions: optional(list(text)),
      expires: optional(time),
      linkExpires: optional(time),
    }),
  ),
  hint: "It is left as it is. Removing it revokes every token.",
};

function parse(): StoredToken[] {
  return readJsonFile(TOKENS) ?? [];
}

/** While the file is unchanged this costs one `stat`. */
export function readTokens(): readonly StoredToken[] {
  const stamp = stampOf(tokenFile());
  if (stamp === undefined) return parse();
  if (cached?.stamp !== stamp) cached = { stamp, tokens: parse() };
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
    const tokens = parse();
    const result = change(tokens);
    for (const token of tokens) token.logins = token.logins.filter(({ expires }) => expires > Date.now());
    const kept = tokens.filter((token) => !isSpent(token));
    writeJsonFile(TOKENS, kept);
    forgetReadTokens();
    return result;
  } finally {
    closeSync(lock);
  }
}
