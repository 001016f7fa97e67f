import { timingSafeEqual } from "node:crypto";
import { failed, invalid, UserError } from "../base/errors.ts";
import { printable } from "../base/printable.ts";
import type { After } from "../base/timeout.ts";
import { watchPaths } from "../os/files/watch.ts";
import {
  changeTokens,
  forgetReadTokens,
  isSpent,
  readTokens,
  type StoredLogin,
  type StoredToken,
  tokenFile,
} from "./token-file.ts";

// A login token is made by the user. Logging in trades it for a session token, the cookie.

export const MAX_TOKENS = 100;
/** For each login token, so that the holder of one cannot push out the logins of another. */
export const MAX_LOGINS = 100;
const MAX_NAME_LENGTH = 100;
const REMEMBERED_SECONDS = 28 * 24 * 60 * 60;
const BRIEF_SECONDS = 5 * 60;
export const LINK_SECONDS = 2 * 60;
export const MAX_TOKEN_SESSIONS = 100;
/** A login in use is renewed once this share of its time has passed, so that the file is seldom written. */
const RENEWAL_SHARE = 0.1;
/** Only where the system refuses to watch the file. */
const POLL_MS = 500;

export interface TokenInfo {
  name: string;
  readOnly: boolean;
  /** In UTC, as `2026-12-25 16:20:00`. */
  createdAt: string;
  /** Likewise. */
  expiresAt?: string;
  hasExpired?: boolean;
  sessions?: string[];
}

export interface WantedToken {
  name?: string;
  readOnly?: boolean;
  sessions?: string[];
  lifetimeMs?: number;
  /** It logs in once, within `LINK_SECONDS`. */
  isLink?: boolean;
}

/** The login token behind a cookie. */
export interface Holder {
  /** It outlasts a renaming, and is never given to another token. */
  id: string;
  readOnly: boolean;
  /** The only sessions that it may watch. */
  sessions?: readonly string[];
  expires?: number;
}

export interface Login {
  sessionToken: string;
  /** For how long it is accepted if it is not used. */
  seconds: number;
}

function secondsOf({ remembered }: Pick<StoredLogin, "remembered">): number {
  return remembered ? REMEMBERED_SECONDS : BRIEF_SECONDS;
}

function inUtc(time: number): string {
  return new Date(time).toISOString().replace(/T(.{8}).*/, " $1");
}

export function isExpired({ expires = Infinity }: { expires?: number }): boolean {
  return expires <= Date.now();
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

function checkSessions({ sessions, readOnly }: WantedToken): void {
  if (!sessions) return;
  if (!readOnly)
    throw invalid(
      "Only a read-only token can be limited to sessions: a full one opens a shell, which reaches them all.",
    );
  if (sessions.length > MAX_TOKEN_SESSIONS) throw invalid(`A token can name ${MAX_TOKEN_SESSIONS} sessions.`);
}

/** The token itself is returned this once, and is kept nowhere. */
export function createToken(wanted: WantedToken, after?: After): Promise<{ name: string; token: string }> {
  return changeTokens((tokens) => {
    checkSessions(wanted);
    const others = tokens.filter((token) => !isSpent(token));
    if (others.length >= MAX_TOKENS) throw failed(`There can be ${MAX_TOKENS} tokens.`, "Revoke one first.");
    const name = checkNewName(others, wanted.name ?? freeName(others));
    const token = crypto.randomUUID();
    const created = Date.now();
    tokens.push({
      name,
      hash: hashOf(token),
      readOnly: wanted.readOnly === true,
      created,
      logins: [],
      sessions: wanted.sessions,
      expires: wanted.lifetimeMs === undefined ? undefined : created + Math.ceil(wanted.lifetimeMs),
      linkExpires: wanted.isLink ? created + LINK_SECONDS * 1000 : undefined,
    });
    return { name, token };
  }, after);
}

/** The oldest first. */
export function listTokens(): TokenInfo[] {
  const tokens = readTokens().filter((token) => !isSpent(token));
  return tokens.map(({ name, readOnly, created, expires, sessions }) => ({
    name: printable(name),
    readOnly,
    createdAt: inUtc(created),
    ...(expires !== undefined && { expiresAt: inUtc(expires), hasExpired: isExpired({ expires }) }),
    ...(sessions && { sessions: sessions.map((session) => printable(session)) }),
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

/**
 * Undefined if there is no such login token, or it has expired, in which case nothing is locked or written. A link is
 * accepted only with `isLink`, and nothing else is: a lasting token must not work in an address.
 */
export async function logIn(loginToken: string, rememberMe: boolean, isLink = false): Promise<Login | undefined> {
  const matches = matcher(loginToken);
  const accepts = (token: StoredToken): boolean =>
    matches(token) &&
    !isExpired(token) &&
    (isLink ? (token.linkExpires ?? 0) > Date.now() : token.linkExpires === undefined);
  if (!readTokens().some(accepts)) return undefined;
  return changeTokens((tokens) => {
    const token = tokens.find(accepts);
    if (!token) return undefined;
    if (isLink) token.linkExpires = 0;
    const remembered = rememberMe || undefined;
    const login = { sessionToken: crypto.randomUUID(), seconds: secondsOf({ remembered }) };
    token.logins.sort((a, b) => b.expires - a.expires).splice(MAX_LOGINS - 1);
    token.logins.push({ hash: hashOf(login.sessionToken), expires: Date.now() + login.seconds * 1000, remembered });
    return login;
  });
}

export function logOut(sessionToken: string): Promise<void> {
  const matches = matcher(sessionToken);
  return changeTokens((tokens) => {
    for (const token of tokens) token.logins = token.logins.filter((login) => !matches(login));
  });
}

/** Gives these logins their full time again, even if it has just run out, as when the machine has slept. */
export async function keepAlive(sessionTokens: readonly string[]): Promise<void> {
  const hashes = new Set(sessionTokens.map(hashOf));
  const isDue = (login: StoredLogin): boolean =>
    hashes.has(login.hash) && login.expires - Date.now() < secondsOf(login) * 1000 * (1 - RENEWAL_SHARE);
  const due = (tokens: readonly StoredToken[]): StoredLogin[] => tokens.flatMap(({ logins }) => logins.filter(isDue));
  if (due(readTokens()).length === 0) return;
  await changeTokens((tokens) => {
    for (const login of due(tokens)) login.expires = Date.now() + secondsOf(login) * 1000;
  });
}

/** For how much longer a browser should keep the cookie. Undefined if only until the browser is closed. */
export function rememberedSeconds(sessionToken: string): number | undefined {
  const logins = readTokens().flatMap((token) => token.logins);
  return logins.find(matcher(sessionToken))?.remembered ? REMEMBERED_SECONDS : undefined;
}

/** Undefined if the session token is unknown, has expired or has been revoked, or if its login token has expired. */
export function checkCookie(sessionToken: string): Holder | undefined {
  const matches = matcher(sessionToken);
  const token = readTokens().find(({ logins }) => logins.some((login) => matches(login) && !isExpired(login)));
  if (!token || isExpired(token)) return undefined;
  return { id: token.hash, readOnly: token.readOnly, sessions: token.sessions, expires: token.expires };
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
