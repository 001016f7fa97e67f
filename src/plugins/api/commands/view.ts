// The commands that bars and overlays are made with. Every session loads this file, so keep its imports light.

import { invalid } from "../../../base/errors.ts";
import { bool, choice, list, optional, record, text, uint } from "../../../protocol/shape.ts";
import { action } from "../action.ts";
import { defineCommand } from "../define.ts";
import { boundKey } from "../key.ts";

const MAX_ACTIONS = 100;
const MAX_OVERLAY_KEYS = 256;

export const SetSelectable = defineCommand({
  summary: "Say whether this plugin's pane can have the focus. A bar's cannot.",
  payload: bool,
  run: ({ self }, selectable) => self.setSelectable(selectable),
});

export const RunActions = defineCommand({
  summary: "Run actions in turn, as a key binding does. A failure is shown to the client.",
  permission: "RunActionsAsUser",
  payload: list(action),
  run({ services, client }, calls): void {
    if (calls.length > MAX_ACTIONS) throw invalid(`At most ${MAX_ACTIONS} actions can be run at once.`);
    services.run(client, calls);
  },
});

export const SetNoticeRank = defineCommand({
  summary:
    "Offer to show notices and questions. The plugin in sight with the highest rank gets them; the status bar has 3.",
  permission: "ChangeApplicationState",
  payload: uint,
  run: (context, noticeRank) => context.present({ noticeRank }),
});

export const SetCompanion = defineCommand({
  summary: "Run the built-in `key-hints` as an overlay while this plugin is in sight, or with no value stop it.",
  permission: "ChangeApplicationState",
  payload: optional(record({ name: choice(["key-hints"]), configuration: record({ key: boundKey }) })),
  run: (context, companion) => context.present({ companion }),
});

export const SetOverlayBox = defineCommand({
  summary: "Show a plugin that runs in the background in a box over the client's tab, or with no value hide the box.",
  permission: "ChangeApplicationState",
  payload: optional(record({ title: text, side: choice(["left", "right", "pane"]), columns: uint, rows: uint })),
  run: (context, box) => context.present({ box }),
});

export const SetOverlayKeys = defineCommand({
  summary:
    "Send this background plugin these keys as `Key`, before bindings; with `allTyping`, also keys typed for a pane.",
  permission: "InterceptInput",
  payload: record({ keys: list(boundKey), allTyping: bool }),
  run(context, overlayKeys): void {
    if (overlayKeys.keys.length > MAX_OVERLAY_KEYS) throw invalid(`An overlay takes at most ${MAX_OVERLAY_KEYS} keys.`);
    context.present({ overlayKeys });
  },
});
