// The events that bars and overlays are made with. Every session loads this file, so keep its imports light.

import { keyName } from "../../../input/key.ts";
import { REPORTED_STATES } from "../../../protocol/info.ts";
import {
  bool,
  choice,
  converted,
  json,
  list,
  message,
  only,
  optional,
  presented,
  record,
  text,
  uint,
  unnumbered,
} from "../../../protocol/shape.ts";
import { isGrouping } from "../../../session/focus/groups.ts";
import { keymapOf } from "../../../session/focus/popup-keys.ts";
import { keyTableOf } from "../../../session/focus/prefix.ts";
import { type Asked, askedOf } from "../../../session/focus/questions.ts";
import { hasMobileBars } from "../../../session/mobile/mobile.ts";
import { webWatchers } from "../../../session/sharing.ts";
import type { Notice } from "../../../session/state.ts";
import { mobileInfo } from "../../host/mobile-info.ts";
import { overlayRoom } from "../../host/overlays.ts";
import { describeFocus, describeNesting, describeTabs, hintForBar } from "../../host/view-state.ts";
import { defineEvent } from "../define.ts";
import { TAB_FIELDS } from "../info.ts";
import { inputMode, key } from "../key.ts";
import { keybinds, keybindsOf, keyTable } from "../keybinds.ts";
import { mouse } from "../mouse.ts";
import { type Colors, colorsOf } from "../style.ts";
import type { FocusInfo, MobileInfo, NestingInfo, SegmentText } from "../view.ts";

const permission = "ReadApplicationState";

export const Key = defineEvent({
  summary: "A key that has no binding was pressed while the plugin's pane had the focus.",
  payload: presented(key, keyName),
});

export const Mouse = defineEvent({
  summary: "The mouse was used over the plugin's pane.",
  payload: mouse,
});

export const PastedText = defineEvent({
  summary: "Text was pasted while the plugin's pane had the focus.",
  payload: only(1, text),
});

export const ClientUpdate = defineEvent({
  summary: "What a bar needs of its client: the mode, the keybindings and the theme. It is a shorter `ModeUpdate`.",
  permission,
  payload: record({
    mode: inputMode,
    baseMode: inputMode,
    keys: presented(keybinds, keybindsOf),
    keyTable,
    theme: presented(json<Colors>(), colorsOf),
    sessionName: text,
    hideSessionName: bool,
    arrowFonts: bool,
    tabNumbers: bool,
    watchers: optional(uint),
  }),
  isOfView: true,
  state({ session, client }) {
    const {
      theme,
      baseMode,
      options,
      ui: { hideSessionName },
    } = client.config;
    const { arrowFonts } = client.config;
    return {
      mode: client.mode,
      keyTable: keyTableOf(client),
      baseMode,
      keys: keymapOf(client),
      theme,
      sessionName: session.name,
      hideSessionName,
      arrowFonts,
      tabNumbers: options.tab_numbers,
      watchers: session.isWatchable ? webWatchers(session).length : undefined,
    };
  },
});

export const TabUpdate = defineEvent({
  summary: "The tabs, in order. `label` is what the tab bar calls each, and `state` is the most urgent of its panes'.",
  permission,
  payload: only(
    1,
    list(
      message({
        ...TAB_FIELDS,
        label: unnumbered(text),
        state: unnumbered(optional(choice(REPORTED_STATES))),
        done: unnumbered(optional(bool)),
        attention: unnumbered(optional(bool)),
      }),
    ),
  ),
  isOfView: true,
  state: ({ session, client }) => describeTabs(session, client),
});

export const FocusUpdate = defineEvent({
  summary: "What the focused pane's title row shows. An `untitled` pane has no title row, so a bar should show this.",
  permission,
  payload: optional(json<FocusInfo>()),
  isOfView: true,
  state: ({ session, client }, { arrangement }) => describeFocus(session, client, arrangement),
});

export const SegmentUpdate = defineEvent({
  summary: "What the segments of the config's `bar` say. They are kept current only while the plugin is in sight.",
  permission,
  payload: json<SegmentText[]>(),
  isOwn: true,
  isOfView: true,
  state: ({ services, client, pane }) => services.segments(client, pane),
});

export const GroupUpdate = defineEvent({
  summary: "How many panes the client has marked, while it has any or is marking.",
  permission,
  payload: optional(record({ size: uint, marking: bool })),
  isOfView: true,
  state: ({ client }) => (isGrouping(client) ? { size: client.group.length, marking: client.marking } : undefined),
});

export const NestingUpdate = defineEvent({
  summary: "The session that this one runs in (`host`), and the one that runs in the focused pane (`guest`).",
  permission,
  payload: json<NestingInfo>(),
  isOfView: true,
  state: ({ session, client }) => describeNesting(session, client),
});

export const MobileUpdate = defineEvent({
  summary: "What a terminal in mobile mode shows around its pane. It comes only in that mode.",
  permission,
  payload: json<MobileInfo>(),
  isOfView: true,
  state(context, { arrangement }) {
    const { client } = context;
    if (!client.mobile || !hasMobileBars(client) || !arrangement.panning) return undefined;
    return mobileInfo(context, client.mobile, arrangement);
  },
});

export const HintText = defineEvent({
  summary: "What the mouse can do where the pointer is, if no frame says so; otherwise empty.",
  permission: "ReadApplicationState",
  // The wire has a wording for each width that there may be room for.
  payload: converted(
    only(1, list(message({ width: [1, uint], hint: [2, only(1, text)] }))),
    (wordings) => wordings[0]?.hint ?? "",
    (hint) => (hint === "" ? [] : [{ width: Bun.stringWidth(hint), hint }]),
  ),
  isOfView: true,
  state: ({ client }, { arrangement }) => hintForBar(client, arrangement) ?? "",
});

export const NoticeUpdate = defineEvent({
  summary: "The notice to show, if there is one and this plugin has the highest rank of `SetNoticeRank`.",
  permission,
  payload: optional(json<Notice>()),
  isOwn: true,
  isOfView: true,
  state: ({ client, presentation }) => (presentation.showsNotices ? client.notice : undefined),
});

export const QuestionUpdate = defineEvent({
  summary: "The question to show, such as whether to quit. It goes to the plugin that gets `NoticeUpdate`.",
  permission,
  payload: optional(json<Asked>()),
  isOwn: true,
  isOfView: true,
  state: ({ client, presentation }) => (presentation.showsNotices ? askedOf(client) : undefined),
});

export const OverlayRoom = defineEvent({
  summary: "The largest size that `SetOverlayBox` can be given. A larger box is cut.",
  payload: record({ columns: uint, rows: uint }),
  isOfView: true,
  state: (_, { arrangement }) => overlayRoom(arrangement.viewport),
});
