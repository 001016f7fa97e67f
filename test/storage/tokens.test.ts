import { afterEach, beforeEach, expect, setSystemTime, test } from "bun:test";
import { closeSync, mkdirSync, mkdtempSync, openSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { tryLock } from "../../src/os/ipc/descriptor.ts";
import { readTokens, tokenFile } from "../../src/storage/token-file.ts";
import * as tokens from "../../src/storage/tokens.ts";
import { eventually, PROJECT_ROOT } from "../support/index.ts";

const MINUTE = 60_000;
const usualDataHome = process.env.XDG_DATA_HOME;
let dataHome = "";

beforeEach(() => {
  dataHome = mkdtempSync("/tmp/girih-tokens-");
  process.env.XDG_DATA_HOME = dataHome;
});

afterEach(() => {
  setSystemTime();
  rmSync(dataHome, { recursive: true });
  if (usualDataHome === undefined) delete process.env.XDG_DATA_HOME;
  else process.env.XDG_DATA_HOME = usualDataHome;
});

const names = () => tokens.listTokens().map(({ name }) => name);

function store(text: string) {
  mkdirSync(dirname(tokenFile()), { recursive: true });
  writeFileSync(tokenFile(), text);
}

async function logInAnew(name: string, rememberMe = false) {
  const { token } = await tokens.createToken({ name });
  const { sessionToken } = (await tokens.logIn(token, rememberMe))!;
  return { token, sessionToken, holder: tokens.checkCookie(sessionToken)! };
}

function inAnotherProcess(code: string) {
  const script = `import * as tokens from "${PROJECT_ROOT}/src/storage/tokens.ts"; ${code}`;
  return Bun.spawn([process.execPath, "-e", script], { env: { ...process.env }, stderr: "inherit" }).exited;
}

test("only hashes are kept, where only the user can read them", async () => {
  const { token, sessionToken } = await logInAnew("one");
  const stored = readFileSync(tokenFile(), "utf8");
  for (const secret of [token, sessionToken]) expect(stored).not.toContain(secret);
  expect(statSync(tokenFile()).mode & 0o777).toBe(0o600);
  expect(statSync(dirname(tokenFile())).mode & 0o777).toBe(0o700);
});

test("neither kind of token stands in for the other, nor a hash for either", async () => {
  const { token, sessionToken, holder } = await logInAnew("one");
  for (const wrong of [sessionToken, holder.id, ""]) expect(await tokens.logIn(wrong, true)).toBeUndefined();
  for (const wrong of [token, readTokens()[0]!.logins[0]!.hash, ""]) expect(tokens.checkCookie(wrong)).toBeUndefined();
});

test("names are unique, printable and short, and a token that is given none is numbered", async () => {
  await tokens.createToken({ name: "token_2" });
  await tokens.createToken({});
  expect(names()).toEqual(["token_2", "token_3"]);
  await expect(tokens.createToken({ name: "token_2" })).rejects.toThrow("already a token");
  await expect(tokens.renameToken("token_3", "token_2")).rejects.toThrow("already a token");
  for (const name of ["", " ", "a\x1b[2J", "x".repeat(101)])
    await expect(tokens.createToken({ name })).rejects.toThrow("not blank");
  await expect(tokens.revokeToken("other")).rejects.toThrow('no token called "other"');
});

test("a login lasts five minutes, or four weeks if it is remembered, and is then pruned", async () => {
  const [brief, long] = [await logInAnew("brief"), await logInAnew("long", true)];
  const start = Date.now();
  const accepted = (minutes: number) => {
    setSystemTime(start + minutes * MINUTE);
    return [brief, long].map(({ sessionToken }) => tokens.checkCookie(sessionToken) !== undefined);
  };
  expect(accepted(4)).toEqual([true, true]);
  expect(accepted(6)).toEqual([false, true]);
  expect(accepted(28 * 24 * 60 - 1)).toEqual([false, true]);
  expect(accepted(28 * 24 * 60 + 1)).toEqual([false, false]);
  await tokens.renameToken("brief", "renamed");
  expect(readTokens().flatMap(({ logins }) => logins)).toEqual([]);
  expect(tokens.isRevoked(brief.holder)).toBe(false);
});

test("revoking ends one token's logins, and a new token of that name does not revive them", async () => {
  const [one, other] = [await logInAnew("one"), await logInAnew("other")];
  await tokens.revokeToken("one");
  await tokens.createToken({ name: "one" });
  expect([one, other].map(({ holder }) => tokens.isRevoked(holder))).toEqual([true, false]);
  expect(tokens.checkCookie(one.sessionToken)).toBeUndefined();
  expect(await tokens.logIn(one.token, false)).toBeUndefined();
  expect(await tokens.revokeAllTokens()).toBe(2);
  expect(tokens.checkCookie(other.sessionToken)).toBeUndefined();
});

test("tokens and logins are bounded, and one token's logins never push out another's", async () => {
  const [quiet, busy] = [await logInAnew("quiet"), await logInAnew("busy")];
  for (let count = 0; count < tokens.MAX_LOGINS; count++) await tokens.logIn(busy.token, true);
  expect(readTokens().map(({ logins }) => logins.length)).toEqual([1, tokens.MAX_LOGINS]);
  expect(tokens.checkCookie(quiet.sessionToken)).toEqual(quiet.holder);
  while (names().length < tokens.MAX_TOKENS) await tokens.createToken({});
  await expect(tokens.createToken({})).rejects.toThrow("There can be 100 tokens");
});

test("processes that make tokens at once lose none", async () => {
  const code = "for (let count = 0; count < 20; count++) await tokens.createToken({});";
  expect(await Promise.all([1, 2, 3, 4].map(() => inAnotherProcess(code)))).toEqual([0, 0, 0, 0]);
  expect(new Set(names()).size).toBe(80);
});

test("a change waits for the lock without holding up the process", async () => {
  await tokens.createToken({});
  const lock = openSync(`${tokenFile()}.lock`, "a");
  expect(tryLock(lock)).toBe(true);
  const creating = tokens.createToken({});
  expect(names()).toHaveLength(1);
  closeSync(lock);
  await creating;
  expect(names()).toHaveLength(2);
});

test("a watcher learns of each revocation by another process, though it began before there was a file", async () => {
  const holders: tokens.Holder[] = [];
  let revoked = 0;
  const stop = tokens.watchTokens(() => {
    revoked = holders.filter(tokens.isRevoked).length;
  });
  try {
    for (const name of ["one", "two"]) holders.push((await logInAnew(name)).holder);
    await inAnotherProcess('await tokens.revokeToken("one");');
    await eventually(() => expect(revoked).toBe(1));
    rmSync(dirname(tokenFile()), { recursive: true });
    await eventually(() => expect(revoked).toBe(2));
  } finally {
    stop();
  }
});

test("an unchanged file is not parsed again", async () => {
  await tokens.createToken({});
  expect(readTokens()).toBe(readTokens());
});

test("tokens in format 1 are read", async () => {
  store(readFileSync(`${PROJECT_ROOT}/test/fixtures/web-tokens-1.json`, "utf8"));
  expect(tokens.listTokens()).toEqual([{ name: "laptop", readOnly: true, createdAt: "2026-01-02 03:04:05" }]);
  expect(tokens.checkCookie("22222222-2222-4222-8222-222222222222")).toMatchObject({ readOnly: true });
  expect(await tokens.logIn("11111111-1111-4111-8111-111111111111", false)).toMatchObject({ seconds: 300 });
});

test("tokens in format 2 are read with their limits", async () => {
  store(readFileSync(`${PROJECT_ROOT}/test/fixtures/web-tokens-2.json`, "utf8"));
  const limits = { readOnly: true, sessions: ["demo"], expires: 32503680000000 };
  expect(tokens.checkCookie("22222222-2222-4222-8222-222222222222")).toMatchObject(limits);
  expect(tokens.checkCookie("44444444-4444-4444-8444-444444444444")).toMatchObject({ readOnly: false });
  for (const isLink of [true, false])
    expect(await tokens.logIn("33333333-3333-4333-8333-333333333333", true, isLink)).toBeUndefined();
});

test.each([{ sessions: ["demo"] }, { lifetimeMs: MINUTE }, { isLink: true }])(
  "the file is in format 2, which an older girih refuses, only while a token has the limit %j",
  async (limit) => {
    const format = () => JSON.parse(readFileSync(tokenFile(), "utf8")).format;
    await logInAnew("plain", true);
    expect(format()).toBe(1);
    await tokens.createToken({ name: "limited", readOnly: true, ...limit });
    expect(format()).toBe(2);
    await tokens.revokeToken("limited");
    expect(format()).toBe(1);
  },
);

test("a login lasts for as long as it is used, but not beyond its token", async () => {
  const start = Date.now();
  const { token } = await tokens.createToken({ lifetimeMs: 60 * MINUTE });
  const [used, idle] = [(await tokens.logIn(token, false))!, (await tokens.logIn(token, false))!];
  for (let minutes = 4; minutes < 60; minutes += 4) {
    setSystemTime(start + minutes * MINUTE);
    expect(tokens.checkCookie(used.sessionToken)).toBeDefined();
    await tokens.keepAlive([used.sessionToken]);
  }
  expect(tokens.checkCookie(idle.sessionToken)).toBeUndefined();
  setSystemTime(start + 60.5 * MINUTE);
  expect(tokens.checkCookie(used.sessionToken)).toBeUndefined();
  expect(await tokens.logIn(token, false)).toBeUndefined();
  expect(tokens.listTokens()).toMatchObject([{ hasExpired: true }]);
});

test("a login that has been logged out is not renewed", async () => {
  const { sessionToken } = await logInAnew("one");
  await tokens.logOut(sessionToken);
  await tokens.keepAlive([sessionToken]);
  expect(tokens.checkCookie(sessionToken)).toBeUndefined();
});

test("a link logs in once, within two minutes, and neither it nor a token stands in for the other", async () => {
  const create = async (name: string, isLink: boolean) => (await tokens.createToken({ name, isLink })).token;
  const [used, late, plain] = [await create("used", true), await create("late", true), await create("plain", false)];
  const start = Date.now();
  expect(await tokens.logIn(plain, true, true)).toBeUndefined();
  expect(await tokens.logIn(used, true)).toBeUndefined();
  setSystemTime(start + 1.9 * MINUTE);
  const logins = (await Promise.all([1, 2].map(() => tokens.logIn(used, true, true)))).filter(Boolean);
  expect(logins).toHaveLength(1);
  setSystemTime(start + 2 * MINUTE);
  expect(await tokens.logIn(late, true, true)).toBeUndefined();
  expect(tokens.checkCookie(logins[0]!.sessionToken)).toBeDefined();
  expect(names()).toEqual(["used", "plain"]);
});

test.each([
  ['{"format": 3, "tokens": []}', "is not in format 1 or 2"],
  ['{"format": 1, "tok', "damaged"],
  ['{"format": 1, "tokens": [null]}', "damaged"],
  ['{"format": 1, "tokens": [{"name": "a", "hash": ""}]}', "damaged"],
])("the file %s admits nobody and is left alone", async (text, reason) => {
  const { holder, sessionToken } = await logInAnew("one");
  store(text);
  expect(() => tokens.checkCookie(sessionToken)).toThrow(reason);
  expect(tokens.isRevoked(holder)).toBe(true);
  await expect(tokens.createToken({})).rejects.toThrow(reason);
  await expect(tokens.revokeAllTokens()).rejects.toThrow(reason);
  expect(readFileSync(tokenFile(), "utf8")).toBe(text);
});
