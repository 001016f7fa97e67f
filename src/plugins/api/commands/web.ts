import { version } from "../../../../package.json";
import { failed, messageOf } from "../../../base/errors.ts";
import { stopWebServer, webServerStatus } from "../../../directory/web-server.ts";
import { afterOn } from "../../../os/loop/after.ts";
import { bool, converted, list, message, only, optional, type Shape, text } from "../../../protocol/shape.ts";
import type { TokenInfo } from "../../../storage/tokens.ts";
import { tokens } from "../../host/token-calls.ts";
import { defineCommand, type PluginContext, type Reply } from "../define.ts";
import { FailedToStartWebServer, WebServerStatus } from "../events/web.ts";

const DONE: Reply<void> = {
  value: converted(
    only(1, bool),
    (): void => {},
    () => true,
  ),
  refusal: only(2, text),
};

const tokenList: Shape<readonly TokenInfo[]> = converted(
  message({ names: [1, list(text)], times: [2, list(text)], flags: [3, list(bool)] }),
  ({ names, times, flags }): readonly TokenInfo[] =>
    names.map((name, index) => ({ name, createdAt: times[index] ?? "", readOnly: flags[index] === true })),
  (tokens) => ({
    names: tokens.map(({ name }) => name),
    times: tokens.map(({ createdAt }) => createdAt),
    flags: tokens.map(({ readOnly }) => readOnly),
  }),
);

const createQueue = (): { last: Promise<void>; waiting: number } => ({ last: Promise.resolve(), waiting: 0 });
const MAX_WAITING_COMMANDS = 8;

/**
 * Does something to the web server and then tells the plugin its status. The plugin does not wait, so its commands are
 * run in turn: a stop must not overtake a start, nor an old status a new one.
 */
function thenTellStatus(context: PluginContext, work?: () => Promise<unknown>): void {
  const queue = context.perInstance(createQueue);
  if (!work && queue.waiting > 0) return;
  if (queue.waiting >= MAX_WAITING_COMMANDS) throw failed("Too many commands are waiting for the web server.");
  queue.waiting++;
  queue.last = queue.last.then(async () => {
    try {
      await context.session.files.ownFoldersAnswer();
      await work?.();
      const status = await webServerStatus(afterOn(context.services.loop));
      const { url } = status ?? {};
      if (!status) context.send(WebServerStatus, { state: "offline" });
      else if (status.version === version) context.send(WebServerStatus, { state: "online", detail: url, url });
      else context.send(WebServerStatus, { state: "other-version", detail: status.version, url });
    } catch (error) {
      context.services.tell(context.client, error);
    } finally {
      queue.waiting--;
    }
  });
}

export const StartWebServer = defineCommand({
  summary: "Start the web server, unless it is running. `WebServerStatus` follows, after any `FailedToStartWebServer`.",
  permission: "StartWebServer",
  run: (context) =>
    thenTellStatus(context, () =>
      context.services.ensureWebServer().catch((error) => context.send(FailedToStartWebServer, messageOf(error))),
    ),
});

export const StopWebServer = defineCommand({
  summary: "Stop the web server, which serves all sessions. `WebServerStatus` follows.",
  permission: "StartWebServer",
  run: (context) => thenTellStatus(context, () => stopWebServer(afterOn(context.services.loop))),
});

export const QueryWebServerStatus = defineCommand({
  summary: "Ask for a `WebServerStatus`.",
  permission: "StartWebServer",
  run: (context) => thenTellStatus(context),
});

export const ShareCurrentSession = defineCommand({
  summary: "Let clients attach to this session through the web server.",
  permission: "StartWebServer",
  run: (context) => context.act("share-session"),
});

export const StopSharingCurrentSession = defineCommand({
  summary: "Disconnect this session's web clients, and refuse new ones.",
  permission: "StartWebServer",
  run: (context) => context.act("unshare-session"),
});

export const GenerateWebLoginToken = defineCommand({
  summary: "Make a login token for the web server. This is the only time that it can be read.",
  permission: "StartWebServer",
  payload: optional(message({ name: [1, optional(text)], readOnly: [2, optional(bool)] })),
  reply: { value: message({ token: [1, text], name: [2, text] }), refusal: only(3, text) },
  run: (context, wanted) => tokens(context, "createToken", wanted ?? {}),
});

export const ListWebLoginTokens = defineCommand({
  summary: "List the login tokens: the name of each, when it was made, and whether it is read-only.",
  permission: "StartWebServer",
  reply: { value: tokenList, refusal: only(4, text) },
  run: (context) => tokens(context, "listTokens"),
});

export const RenameWebLoginToken = defineCommand({
  summary: "Give a login token another name.",
  permission: "StartWebServer",
  payload: message({ name: [1, text], newName: [2, text] }),
  reply: DONE,
  run: (context, { name, newName }) => tokens(context, "renameToken", name, newName),
});

export const RevokeWebLoginToken = defineCommand({
  summary: "Revoke the login token of this name, which disconnects those who came with it.",
  permission: "StartWebServer",
  payload: only(1, text),
  reply: DONE,
  run: (context, name) => tokens(context, "revokeToken", name),
});

export const RevokeAllWebLoginTokens = defineCommand({
  summary: "Revoke every login token.",
  permission: "StartWebServer",
  reply: DONE,
  async run(context): Promise<void> {
    await tokens(context, "revokeAllTokens");
  },
});

export const SetSoftKeyboard = defineCommand({
  summary: "Show or hide the client's on-screen keyboard, if it is a browser that has one.",
  permission: "ChangeApplicationState",
  payload: only(1, bool),
  run: ({ services, client }, on) => services.tellBrowser(client, { type: "SetSoftKeyboard", on }),
});
