// What a server's own socket takes.

import { invalid } from "../base/errors.ts";
import type { Limits } from "../base/process-defaults.ts";
import {
  byTag,
  type Fields,
  flag,
  ifPresent,
  list,
  matching,
  nullable,
  number,
  oneOf,
  optional,
  readAs,
  record,
  text,
  tuple,
  unchecked,
} from "../base/shape.ts";
import { ALERT_KINDS, type Alert, type TellAlerts } from "../protocol/alerts.ts";
import type { FindConversation, FindPane, Follow, ListSessions } from "../protocol/directory.ts";
import { PANE_STATES } from "../protocol/info.ts";
import type { StartupConfig } from "./startup.ts";

/** Says that a session is coming. It is answered with the server's pid, or with false if the server cannot hold it. */
interface PrepareSession {
  type: "prepare-session";
  id: number;
  /** The caller's, unless the caller has started this server and so is in the same sandbox. */
  pid?: number | undefined;
  limits?: Limits | undefined;
}

/** Answered once the session's programs have started. It can be sent again with the same key. */
interface OpenSession {
  type: "open-session";
  id: number;
  key: string;
  startup: StartupConfig;
}

export type ServerRequest =
  PrepareSession | OpenSession | ListSessions | Follow | FindPane | FindConversation | TellAlerts;

const limit = matching("a limit", /^\d+$/);

const findPane: Fields<Omit<FindPane, "type">> = { id: number, uid: text };
const findConversation: Fields<Omit<FindConversation, "type">> = { id: number, conversations: list(text) };
const prepare: Fields<Omit<PrepareSession, "type">> = {
  id: number,
  pid: ifPresent(number),
  limits: ifPresent(list(tuple<Limits[number]>(limit, limit))),
};
/** Only a command of the server's own build opens a session, and it has checked the config as it read it. */
const open: Fields<Omit<OpenSession, "type">> = {
  id: number,
  key: matching("a session's key", /^[0-9a-f]{12}$/),
  startup: unchecked,
};

const alert = record<Alert>({
  event: oneOf(...ALERT_KINDS),
  session: text,
  pane_id: text,
  uid: matching("a pane's uid", /^[\w-]+$/),
  tab_id: number,
  tab_name: text,
  title: text,
  purpose: nullable(text),
  agent: nullable(text),
  state: oneOf(...PANE_STATES),
  state_message: nullable(text),
  done: flag,
  git_branch: nullable(text),
  time: text,
  labels: optional(record<NonNullable<Alert["labels"]>>({ tab: text, pane: text })),
});
const alerts: Fields<Omit<TellAlerts, "type">> = { id: number, raised: list(alert), withdrawn: list(text) };

const serverRequest = byTag<ServerRequest, "type">("type", {
  sessions: { id: number },
  follow: { id: number },
  "find-pane": findPane,
  "find-conversation": findConversation,
  alerts,
  "prepare-session": prepare,
  "open-session": open,
});

export function readServerRequest(json: unknown): ServerRequest {
  return readAs(serverRequest, json, "request", (reason) => invalid(`At a server's own socket, ${reason}.`));
}
