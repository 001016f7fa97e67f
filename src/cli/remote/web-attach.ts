import { X509Certificate } from "node:crypto";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { failed, invalid } from "../../base/errors.ts";
import { askSecret } from "../../client/ask-secret.ts";
import { attachThrough, exitMessage, requireTerminal } from "../../client/attach.ts";
import { clientLoop, ownWindow, STDOUT } from "../../client/terminal.ts";
import { isUnauthorized, WebSite } from "../../client/web-site.ts";
import { WebTransport } from "../../client/web-transport.ts";
import { reasonOf } from "../../os/files/files.ts";
import { writeAll } from "../../os/ipc/write-all.ts";
import { savedLogin, saveLogin } from "../../storage/logins.ts";
import { currentFolder } from "../../storage/paths.ts";
import { printError, printLine } from "../output.ts";
import { readWebAddress } from "./web-address.ts";

const MOST_PROMPTS = 3;
/** Zellij also switches on the application keypad and urxvt's form of mouse reports. */
const LEAVE_ZELLIJ = "\x1b>\x1b[?1015l";

export interface WebFlags {
  token?: string;
  remember?: boolean;
  forget?: boolean;
  caCert?: string;
  insecure?: boolean;
}

function readAuthority(file: string): string {
  const path = resolve(currentFolder(), file);
  let text: string;
  try {
    text = readFileSync(path, "utf8");
  } catch (error) {
    throw failed(`Cannot read ${path}: ${reasonOf(error)}.`);
  }
  try {
    new X509Certificate(text);
  } catch {
    throw invalid(`${path} is not a certificate in PEM form.`);
  }
  return text;
}

/** Returns the token that was accepted. */
async function logInByPrompt(site: WebSite, remember: boolean): Promise<string> {
  // Check that the server can be reached before asking for a token. Trying a saved login has checked that already.
  if (site.cookie === undefined) await site.reach();
  for (let prompts = 1; ; prompts++) {
    const token = await askSecret(`Token for ${site.host}: `);
    try {
      await site.logIn(token, remember);
      return token;
    } catch (error) {
      if (!isUnauthorized(error) || prompts === MOST_PROMPTS) throw error;
      printError(error.message);
    }
  }
}

/** Returns whether the server still accepts the saved login. */
async function openWithSavedLogin(transport: WebTransport, site: WebSite): Promise<boolean> {
  site.cookie = savedLogin(site.base);
  if (site.cookie === undefined) return false;
  try {
    await transport.open();
    return true;
  } catch (error) {
    if (!isUnauthorized(error)) throw error;
    saveLogin(site.base, undefined);
    printError(`The saved login to ${site.host} has expired or been revoked.`);
    return false;
  }
}

/** Attaches this terminal to a session through a web server. */
export async function attachOverWeb(address: string, flags: WebFlags): Promise<void> {
  const { remember = false, forget = false, insecure = false, caCert } = flags;
  const { base, session } = readWebAddress(address, insecure);
  if (caCert !== undefined && (insecure || base.startsWith("http:")))
    throw invalid("--ca-cert needs an https:// URL, and cannot be used with --insecure.");
  const authority = caCert === undefined ? undefined : readAuthority(caCert);
  if (forget) saveLogin(base, undefined);
  requireTerminal();
  if (!ownWindow()) throw invalid("--host cannot be used with an http:// or https:// URL.");

  const site = new WebSite(base, { authority, isInsecure: insecure });
  const transport = new WebTransport(site, session);
  clientLoop().start();
  try {
    if (flags.token !== undefined || !(await openWithSavedLogin(transport, site))) {
      if (flags.token !== undefined) await site.logIn(flags.token, remember);
      const token = flags.token ?? (await logInByPrompt(site, remember));
      const keep = (): void => (remember ? saveLogin(base, site.cookie) : undefined);
      keep();
      transport.renewLogin = () => site.logIn(token, remember).then(keep);
      await transport.open();
    }
    const { reason } = await attachThrough(transport, {}).finally(() => writeAll(STDOUT, LEAVE_ZELLIJ));
    printLine(exitMessage(reason, transport.label));
  } finally {
    transport.hangUp();
  }
}
