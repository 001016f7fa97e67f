// The stored form of a client. See index.ts for the rules.

import { dictionary, flag, integer, list, oneOf, optional, record, type Shape, text } from "../../../base/shape.ts";
import type { Point } from "../../../layout/rect.ts";
import { MOBILE_MENUS, type MobilePreferences, type MobileView } from "../../../session/model.ts";
import type { Client, SidebarState, TabFocus, View } from "../../../session/state.ts";
import type { PersonalSettings } from "../../settings/settings.ts";
import { configLayer, mode } from "./config.ts";
import { POINT, size } from "./layout.ts";

/** The state that is restored to a client when it reconnects. */
export interface ClientRecord
  extends Pick<
    Client,
    | "id"
    | "view"
    | "mode"
    | "detour"
    | "size"
    | "dark"
    | "group"
    | "marking"
    | "mobileWishes"
    | "mobile"
    | "inBackground"
    | "sidebar"
  > {
  settings?: PersonalSettings;
  /** Set if it numbers its input. `paneId` is where that was going. */
  input?: { stream: string; paneId?: string | undefined };
}

/** How much of a client's numbered input has been taken. It has a record of its own, since every key changes it. */
export interface InputCount {
  offset: number;
  /** All of it is known to have had its effect. */
  isIntact: boolean;
  /** The start of the paste or the sequence that it ends in. */
  unfinished: string;
}

export const inputCount: Shape<InputCount> = record<InputCount>({ offset: integer, isIntact: flag, unfinished: text });

const tabFocus = record<TabFocus>({
  tiled: optional(text),
  floating: optional(text),
  previous: optional(text),
  alone: optional(text),
  popups: optional(list(text)),
  previousPopups: optional(list(text)),
});

const mobileWishes = record<MobilePreferences>({
  device: optional(oneOf("phone", "desktop", "terminal")),
  chosen: optional(flag),
  fit: optional(flag),
  wholeTab: optional(flag),
});

const mobileView = record<MobileView>({
  pan: record<Point>(POINT),
  followed: optional(record<NonNullable<MobileView["followed"]>>({ ...POINT, paneId: text, room: text })),
  sticky: integer,
  menu: optional(oneOf(...MOBILE_MENUS)),
});

export const client: Shape<ClientRecord> = record<ClientRecord>({
  id: integer,
  view: record<View>({
    tabId: integer,
    previousTabId: optional(integer),
    focus: dictionary(tabFocus),
    chosen: optional(
      record<NonNullable<View["chosen"]>>({ paneId: text, overriddenBy: optional(text), wasRevisited: optional(flag) }),
    ),
  }),
  mode,
  detour: optional(
    record<NonNullable<Client["detour"]>>({
      from: mode,
      paneId: optional(text),
      isLocked: flag,
      userMode: optional(text),
    }),
  ),
  size,
  dark: optional(flag),
  inBackground: optional(flag),
  group: list(text),
  marking: flag,
  mobileWishes: optional(mobileWishes),
  mobile: optional(mobileView),
  sidebar: optional(record<SidebarState>({ isDocked: flag, isFocused: flag, isRestored: optional(flag) })),
  settings: optional(record<PersonalSettings>({ layers: list(configLayer) })),
  input: optional(record<NonNullable<ClientRecord["input"]>>({ stream: text, paneId: optional(text) })),
});
