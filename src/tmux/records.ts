// The stored form of the adapter's state. The type checker compares each list of fields with its type in model.ts.
// Released checkpoints and saves are read through these, so a new field is optional. test/tmux/fixtures has one of each.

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
  unchecked,
} from "../base/shape.ts";
import type { Size } from "../layout/rect.ts";
import { PRESETS } from "./layout/presets.ts";
import type { Environment, LinkData, OptionStore, PaneData, ServerData, SessionData, WindowData } from "./model.ts";

const options: Shape<OptionStore> = dictionary(unchecked<OptionStore[string]>);
const environment: Shape<Environment> = dictionary(
  record<Environment[string]>({ value: nullable(text), isHidden: optional(flag), isFromClient: optional(flag) }),
);

const size: Shape<Size> = record<Size>({ columns: integer, rows: integer });

export const paneData: Shape<PaneData> = record<PaneData>({
  id: integer,
  options,
  startCommand: list(text),
  isInputOff: optional(flag),
  search: optional(record({ text, isRegex: flag })),
  dead: optional(
    record<NonNullable<PaneData["dead"]>>({ at: integer, status: optional(integer), signal: optional(integer) }),
  ),
});

export const windowData: Shape<WindowData> = record<WindowData>({
  id: integer,
  name: text,
  options,
  layout: unchecked,
  size: optional(size),
  manualSize: optional(size),
  preset: optional(oneOf(...PRESETS)),
  oldLayout: optional(text),
  activeAt: integer,
});

export const linkData: Shape<LinkData> = record<LinkData>({
  index: integer,
  alerts: record<LinkData["alerts"]>({ bell: optional(flag), activity: optional(flag), silence: optional(flag) }),
});

export const sessionData: Shape<SessionData> = record<SessionData>({
  id: integer,
  name: text,
  cwd: text,
  options,
  environment,
  group: optional(text),
  createdAt: integer,
  activeAt: integer,
  attachedAt: optional(integer),
  isOrdinary: optional(flag),
});

export const serverData: Shape<ServerData> = record<ServerData>({
  bindings: unchecked,
  startedAt: integer,
  options: record<ServerData["options"]>({ server: options, session: options, window: options }),
  environment,
  next: record<ServerData["next"]>({ session: integer, window: integer, pane: integer }),
  paneIds: dictionary(integer),
  channels: record<ServerData["channels"]>({ locked: list(text), signalled: list(text) }),
  configFiles: list(text),
});
