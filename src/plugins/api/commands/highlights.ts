import { failed } from "../../../base/errors.ts";
import { list, message, optional } from "../../../protocol/shape.ts";
import { isPlugin, requirePane } from "../../../session/lookup.ts";
import { PluginMarker } from "../../host/highlights/marker.ts";
import { highlight } from "../../host/highlights/shapes.ts";
import { defineCommand } from "../define.ts";
import { paneId } from "../shapes.ts";

export const SetPaneRegexHighlights = defineCommand({
  summary: "Highlight the text that matches regular expressions in a terminal pane, or in all if none is named.",
  permission: "ChangeApplicationState",
  payload: message({ paneId: [1, optional(paneId)], highlights: [2, list(highlight)] }),
  run(context, { paneId, highlights }): Promise<void> {
    if (paneId && isPlugin(requirePane(context.session, paneId)))
      throw failed(`Pane ${paneId} is a plugin, and only terminals have highlights.`);
    return PluginMarker.of(context).set(paneId, highlights);
  },
});

export const ClearPaneHighlights = defineCommand({
  summary: "Remove the highlights that the plugin has set for a pane, or those for all panes if none is named.",
  permission: "ChangeApplicationState",
  payload: message({ paneId: [1, optional(paneId)] }),
  run: (context, { paneId }) => PluginMarker.of(context).clear(paneId),
});
