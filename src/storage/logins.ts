// The session tokens that `attach --remember` keeps for other machines' web servers.

import { dictionary, unchecked } from "../base/shape.ts";
import { COOKIE_VALUE } from "../protocol/web.ts";
import { type JsonFile, readJsonFile, writeJsonFile } from "./json-file.ts";
import { dataHome } from "./paths.ts";

/** Session tokens, by their server's origin and prefix. */
const LOGINS: JsonFile<Record<string, unknown>> = {
  path: () => `${dataHome()}/girih/remote-logins.json`,
  format: 1,
  field: "logins",
  shape: dictionary(unchecked),
  hint: "It is left as it is. Removing it only means logging in again.",
};

export function savedLogin(base: string): string | undefined {
  const cookie = readJsonFile(LOGINS)?.[base];
  return typeof cookie === "string" && COOKIE_VALUE.test(cookie) ? cookie : undefined;
}

/** With no session token, the server's is forgotten. */
export function saveLogin(base: string, cookie: string | undefined): void {
  const logins = readJsonFile(LOGINS);
  if (logins?.[base] !== cookie) writeJsonFile(LOGINS, { ...logins, [base]: cookie });
}
