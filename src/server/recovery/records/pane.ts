// The stored form of a pane. See index.ts for the rules.

import {
  dictionary,
  flag,
  integer,
  list,
  nullable,
  oneOf,
  optional,
  record,
  type Shape,
  text,
} from "../../../base/shape.ts";
import { DIRECTIONS } from "../../../layout/rect.ts";
import { ALERT_KINDS } from "../../../protocol/alerts.ts";
import { PANE_STATES, REPORTED_STATES, STATE_SOURCES } from "../../../protocol/info.ts";
import { PIPE_DIRECTIONS, PIPE_FORMATS, PIPE_PHASES } from "../../../protocol/pane-pipes.ts";
import type { Guest, Held, Pane, Popup, Signals } from "../../../session/state.ts";
import type { TerminalRules } from "../../../vt/callbacks.ts";
import { attributes, conversation, geometry, offeredLine, program } from "./layout.ts";

const ended = record({ status: nullable(integer) });
const held: Shape<Held> = (value, place) => (value === "waiting" ? value : ended(value, place));

const reportedState = oneOf(...REPORTED_STATES);

const signals = record<Signals>({
  report: optional(
    record<NonNullable<Signals["report"]>>({
      job: integer,
      state: reportedState,
      message: optional(text),
      stamp: optional(integer),
      isOvertaken: optional(flag),
    }),
  ),
  progress: optional(
    record<NonNullable<Signals["progress"]>>({ job: integer, state: reportedState, fromShell: optional(flag) }),
  ),
  prompt: optional(record<NonNullable<Signals["prompt"]>>({ job: integer, mark: oneOf("A", "B", "C", "D") })),
});

const guest = record<Guest>({
  job: integer,
  name: text,
  answering: flag,
  ascendKeys: list(text),
  choices: dictionary(oneOf("descend", "dismiss")),
  enteredGoing: optional(oneOf(...DIRECTIONS)),
});

const activity = record<NonNullable<Pane["activity"]>>({
  state: oneOf(...PANE_STATES),
  source: nullable(oneOf(...STATE_SOURCES)),
  message: nullable(text),
  agent: optional(text),
  since: integer,
  changedAt: optional(integer),
});

const jobLine = record<NonNullable<Pane["jobLines"]>[number]>({
  job: integer,
  text: optional(text),
  isPrivate: optional(flag),
  shell: optional(text),
  cwd: optional(text),
  isSure: optional(flag),
});

const pipe = record<NonNullable<Pane["pipe"]>>({
  target: text,
  format: oneOf(...PIPE_FORMATS),
  direction: optional(oneOf(...PIPE_DIRECTIONS)),
  phase: oneOf(...PIPE_PHASES),
  pid: integer,
  startedAt: integer,
  problem: optional(text),
});

export const pane: Shape<Pane> = record<Pane>({
  id: text,
  uid: text,
  tabId: integer,
  program,
  cwd: text,
  attributes,
  number: integer,
  selectable: flag,
  held: optional(held),
  bell: optional(oneOf("flashing", "rung")),
  attention: optional(flag),
  rules: optional(
    record<TerminalRules>({
      historyLimit: integer,
      readsNames: flag,
      ignoresTitles: flag,
      ignoresAlternateScreen: flag,
      clearsInPlace: flag,
      joinsEmoji: flag,
      keepsBlankRows: flag,
    }),
  ),
  attentionCause: optional(oneOf("bell", "notification")),
  unseenTurn: optional(record<NonNullable<Pane["unseenTurn"]>>({ agent: optional(text) })),
  told: optional(oneOf(...ALERT_KINDS)),
  gitBranch: optional(text),
  automaticName: optional(text),
  lastCwd: optional(text),
  signals: optional(signals),
  guest: optional(guest),
  activity: optional(activity),
  env: optional(dictionary(text)),
  jobLines: optional(list(jobLine)),
  pastLines: optional(
    record<NonNullable<Pane["pastLines"]>>({ changedShell: optional(flag), hadSecrets: optional(flag) }),
  ),
  offer: optional(offeredLine),
  conversation: optional(conversation),
  pipe: optional(pipe),
  unconfirmed: optional(flag),
  previousName: optional(text),
  replaced: optional(text),
  hidden: optional(record({ floating: flag })),
  popup: optional(
    record<Popup>({
      name: optional(text),
      geometry,
      over: optional(text),
      isFullscreen: optional(flag),
      isWaiting: optional(flag),
    }),
  ),
  selectsText: optional(flag),
  highlighted: optional(flag),
  focusedAt: integer,
  usedAt: optional(integer),
});
