import { bool, float, message, only, text } from "../../../protocol/shape.ts";
import { defineEvent } from "../define.ts";

// What happens in a plugin's own life.

export const Timer = defineEvent({
  summary: "A timeout has run out. It has the seconds that really passed.",
  payload: float,
});

export const Visible = defineEvent({
  summary: "The plugin's pane has come into its client's sight, or left it.",
  payload: bool,
  isOwn: true,
  state: ({ isVisible }) => isVisible,
});

export const CustomMessage = defineEvent({
  summary: "A message from one of the plugin's workers.",
  payload: message({ name: [1, text], payload: [2, text] }),
});

export const PermissionRequestResult = defineEvent({
  summary: "Whether the permissions that were asked for have been granted. It needs no subscription.",
  payload: only(1, bool),
});

export const BeforeClose = defineEvent({
  summary: "The plugin is about to be closed or reloaded.",
});
