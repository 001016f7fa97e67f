import { timingSafeEqual } from "node:crypto";
import { failed, invalid, UserError } from "../base/errors.ts";
import { printable } from "../base/printable.ts";
import type { After } from "../base/timeout.ts";
import { watchPaths } from "../os/files/watch.ts";
import { changeTokens, forgetReadTokens, readTokens, type StoredToken, tokenFile } from "./token-file.ts";

// A login token is made by the user and never expires. Logging in trades it for a session token, the cookie.

export const MAX_TOKENS = 100;
/** For each login token, so that the holder of one cannot push out the logins of another. */
export const MAX_LOGINS = 100;
const MAX_NAME_LENGTH = 100;
const REMEMBERED_SECONDS = 28 * 24 * 60 * 60;
const BRIEF_SECONDS = 5 * 60;
/** Only where the system refuses to watch the file. */
const POLL_MS = 500;

export interface TokenInfo {
  name: string;
  readOnly: boolean;
  /** In UTC, as `2026-12-25 16:20:00`. */
  createdAt: string;
}

/** The login token behind a cookie. */
export interface Holder {
  /** It outlasts a renaming, and is never given to another token. */
  id: string;
  readOnly: boolean;
}

export interface Login {
  sessionToken: string;
  /** For how long it is accepted. */
  seconds: number;
}

function hashOf(secret: string): string {
  return Bun.CryptoHasher.hash("sha256", secret, "hex");
}

function matcher(secret: string): (stored: { hash: string }) => boolean {
  const given = Buffer.from(hashOf(secret));
  return ({ hash }) => timingSafeEqual(given, Buffer.from(hash));
}

function named(tokens: readonly StoredToken[], name: string): StoredToken {
  const token = tokens.find((each) => each.name === name);
  if (token) return token;
  throw new UserError({
    code: "not_found",
    message: `There is no token called ${JSON.stringify(name)}.`,
    hint: "`girih web --list-tokens` shows those that there are.",
  });
}

function checkNewName(tokens: readonly StoredToken[], name: string): string {
  if (name.trim() === "" || name.length > MAX_NAME_LENGTH || printable(name) !== name)
    throw invalid(`A token's name is not blank, and has at most ${MAX_NAME_LENGTH} characters, all printable.`);
  if (tokens.every((token) => token.name !== name)) return name;
  throw new UserError({ code: "conflict", message: `There is already a token called ${JSON.stringify(name)}.` });
}

function freeName(tokens: readonly StoredToken[], number = tokens.length + 1): string {
  const name = `token_${number}`;
  return tokens.some((token) => token.name === name) ? freeName(tokens, number + 1) : name;
}

/** The token itself is returned this once, and is kept nowhere. */
export function createToken(
  wanted: { name?: string; readOnly?: boolean },
  after?: After,
): Promise<{ name: string; token: string }> {
  return changeTokens((tokens) => {
    if (tokens.length >= MAX_TOKENS) throw failed(`There can be ${MAX_TOKENS} tokens.`, "Revoke one first.");
    const name = checkNewName(tokens, wanted.name ?? freeName(tokens));
    const token = crypto.randomUUID();
    tokens.push({ name, hash: hashOf(token), readOnly: wanted.readOnly === true, created: Date.now(), logins: [] });
    return { name, token };
  }, after);
}

/** The oldest first. */
export function listTokens(): TokenInfo[] {
  return readTokens().map(({ name, readOnly, created }) => ({
    name: printable(name),
    readOnly,
    createdAt: new Date(created).toISOString().replace(/T(.{8}).*/, " $1"),
  }));
}

export function renameToken(name: string, newName: string, after?: After): Promise<void> {
  return changeTokens((tokens) => {
    const token = named(tokens, name);
    if (newName !== name) token.name = checkNewName(tokens, newName);
  }, after);
}

/** Its session tokens go with it. */
export function revokeToken(name: string, after?: After): Promise<void> {
  return changeTokens((tokens) => {
    tokens.splice(tokens.indexOf(named(tokens, name)), 1);
  }, after);
}

/** Returns how many there were. */
export function revokeAllTokens(after?: After): Promise<number> {
  return changeTokens((tokens) => tokens.splice(0).length, after);
}

/** Undefined if there is no such login token, in which case nothing is locked or written. */
export async function logIn(loginToken: string, rememberMe: boolean): Promise<Login | undefined> {
  const matches = matcher(loginToken);
  if (!readTokens().some(matches)) return undefined;
  return changeTokens((tokens) => {
    const logins = tokens.find(matches)?.logins;
    if (!logins) return undefined;
    const login = { sessionToken: crypto.randomUUID(), seconds: rememberMe ? REMEMBERED_SECONDS : BRIEF_SECONDS };
    logins.sort((a, b) => b.expires - a.expires).splice(MAX_LOGINS - 1);
    logins.push({ hash: hashOf(login.sessionToken), expires: Date.now() + login.seconds * 1000 });
    return login;
  });
}

/** Undefined if the session token is unknown, has expired or has been revoked. */
export function checkCookie(sessionToken: string): Holder | undefined {
  const matches = matcher(sessionToken);
  const token = readTokens().find(({ logins }) => logins.some((login) => matches(login) && login.expires > Date.now()));
  return token && { id: token.hash, readOnly: token.readOnly };
}

/** It does not matter whether the holder's session token has expired. A file that cannot be read vouches for nobody. */
export function isRevoked(holder: Holder): boolean {
  try {
    return !readTokens().some(({ hash }) => hash === holder.id);
  } catch {
    return true;
  }
}

/** Calls back whenever any process may have changed the tokens, for `isRevoked` to be asked. Returns what stops it. */
export function watchTokens(changed: () => void): () => void {
  let stop: () => void;
  const noticed = (): void => {
    stop();
    start();
    forgetReadTokens();
    changed();
  };
  const start = (): void => {
    try {
      stop = watchPaths([tokenFile()], noticed);
    } catch {
      const retry = setTimeout(noticed, POLL_MS);
      stop = () => clearTimeout(retry);
    }
  };
  start();
  return () => stop();
}
