import { existsSync, readFileSync } from "node:fs";
import { failed } from "../base/errors.ts";
import { COOKIE_VALUE, readObject } from "../client/web-site.ts";
import { reasonOf } from "../os/files/files.ts";
import { replacePrivateFile } from "../os/files/replace-file.ts";
import { dataHome } from "./paths.ts";

const FORMAT = 1;
const HINT = "It is left as it is. Removing it only means logging in again.";

function loginFile(): string {
  return `${dataHome()}/girih/remote-logins.json`;
}

function readText(path: string): string {
  try {
    return readFileSync(path, "utf8");
  } catch (error) {
    throw failed(`Cannot read ${path}: ${reasonOf(error)}.`, HINT);
  }
}

/** Session tokens, by their server's origin and prefix. */
function readLogins(): Record<string, unknown> {
  const path = loginFile();
  if (!existsSync(path)) return {};
  const { format, logins } = readObject(readText(path));
  if (format === FORMAT && typeof logins === "object") return { ...logins };
  throw failed(`${path} is damaged, or is not in format ${FORMAT}, which is all that this version reads.`, HINT);
}

export function savedLogin(base: string): string | undefined {
  const cookie = readLogins()[base];
  return typeof cookie === "string" && COOKIE_VALUE.test(cookie) ? cookie : undefined;
}

/** With no session token, the server's is forgotten. */
export function saveLogin(base: string, cookie: string | undefined): void {
  const logins = readLogins();
  if (logins[base] === cookie) return;
  const stored = { format: FORMAT, logins: { ...logins, [base]: cookie } };
  replacePrivateFile(loginFile(), `${JSON.stringify(stored, undefined, 2)}\n`);
}
