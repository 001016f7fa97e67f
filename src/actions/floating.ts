import { failed } from "../protocol/errors.ts";
import { focusPane, layerFocus } from "../session/focus.ts";
import { isFloating } from "../session/lookup.ts";
import { inheritedFolder, openPane, toggleFloating } from "../session/panes.ts";
import { defineAction } from "./define.ts";

export const toggleFloatingPanes = defineAction({
  name: "toggle-floating-panes",
  summary: "Show or hide a tab's floating panes, opening one if it has none.",
  target: "tab",
  run({ session, client, tab }) {
    if (!tab.floatingShown && tab.floating.length === 0) {
      openPane(
        session,
        tab,
        { program: { kind: "shell" }, attributes: {} },
        { kind: "floating" },
        inheritedFolder(session, client),
      );
    }
    tab.floatingShown = !tab.floatingShown;
    if (tab.floating.some(({ id }) => id === tab.fullscreen?.paneId)) tab.fullscreen = undefined;
    const { tiled, floating } = layerFocus(session, client, tab);
    const pane = tab.floatingShown ? floating : tiled;
    if (pane && tab.id === client.view.tabId) focusPane(session, client, pane);
  },
});

export const togglePaneEmbedOrFloating = defineAction({
  name: "toggle-pane-embed-or-floating",
  summary: "Float a tiled pane, or tile a floating one.",
  target: "pane",
  run: ({ session, client, pane }) => toggleFloating(session, client, pane),
});

export const togglePanePinned = defineAction({
  name: "toggle-pane-pinned",
  summary: "Keep a floating pane on top while the others are hidden, or stop doing so.",
  target: "pane",
  run({ pane, tab }) {
    if (!isFloating(tab, pane)) throw failed("Only a floating pane can be pinned.");
    pane.attributes.pinned = !pane.attributes.pinned;
  },
});
