import { message, text } from "../../../protocol/shape.ts";
import { defineEvent } from "../define.ts";
import { pairs, paneId } from "../shapes.ts";

export const HighlightClicked = defineEvent({
  summary: "Text that the plugin has highlighted was clicked with Alt held.",
  permission: "ReadApplicationState",
  payload: message({ paneId: [1, paneId], pattern: [2, text], matched: [3, text], context: [4, pairs] }),
});
