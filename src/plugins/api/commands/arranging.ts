import { andThen, type Eventual } from "../../../base/eventual.ts";
import { bool, choice, list, message, only, optional, text, uint } from "../../../protocol/shape.ts";
import { activeTab, isFloating, requireTab, tabOf } from "../../../session/lookup.ts";
import { type CommandDeclaration, defineCommand, orError, type PluginContext } from "../define.ts";
import { coordinates, direction, paneId } from "../shapes.ts";
import { acts, CHANGE, direct, movable, onPane, onPanes, plain, written } from "./mapping.ts";

const change = choice(["increase", "decrease"]);
const resizing = message({ change: [1, change], direction: [2, optional(direction)] });
const optionalTab = optional(only(1, optional(uint)));

export const Resize = acts("resize", "Resize the focused pane.", only(1, only(1, change)), (how) => ({
  change: how,
}));
export const ResizeWithDirection = direct("resize", "Move an edge of the focused pane.", only(1, resizing));
export const ResizePaneIdWithDirection = acts(
  "resize",
  "Resize a pane, or move one of its edges.",
  message({ resize: [1, resizing], paneId: [2, paneId] }),
  ({ resize, ...target }) => ({ ...resize, ...target }),
);

export const MovePane = plain("move-pane", "Swap the focused pane with the next.");
export const MovePaneWithPaneId = onPane("move-pane", "Swap a pane with the next.");
export const MovePaneWithPaneIdInDirection = direct(
  "move-pane",
  "Swap a pane with its neighbour.",
  message({ paneId: [1, paneId], direction: [2, only(1, direction)] }),
);

export const ToggleFocusFullscreen = plain("toggle-fullscreen", "Toggle fullscreen for the focused pane.");
export const ToggleFocusNoUiFullscreen = plain(
  "toggle-no-ui-fullscreen",
  "Let the focused pane cover the bars too, or put it back.",
);
export const TogglePaneIdFullscreen = onPane("toggle-fullscreen", "Toggle fullscreen for a pane.");

const TOGGLE_LAYER = "toggle-pane-embed-or-floating";
export const TogglePaneEmbedOrEject = plain(TOGGLE_LAYER, "Float the focused pane, or tile it.");
export const TogglePaneEmbedOrEjectForPaneId = onPane(TOGGLE_LAYER, "Float a pane, or tile it.");

function gathers(as: string, summary: string): CommandDeclaration<readonly string[], undefined> {
  return onPanes("gather-panes", summary, (ids, context) => ({ paneIds: movable(context, ids), as }));
}

export const StackPanes = gathers("stack", "Make one stack of several panes.");
export const FloatMultiplePanes = gathers("floating", "Float several panes.");
export const EmbedMultiplePanes = gathers("tiled", "Tile several panes.");

export const ToggleFloatingPanes = acts(
  "toggle-floating-panes",
  "Show or hide the floating panes of the active tab, or of the tab with an id.",
  optionalTab,
  (tabId) => ({ tabId }),
);

function setsFloating(verb: "Show" | "Hide"): CommandDeclaration<number | undefined, boolean> {
  const run = (context: PluginContext, tabId: number | undefined): Eventual<boolean> => {
    const { session, client } = context;
    const tab = tabId === undefined ? activeTab(session, client) : requireTab(session, tabId);
    if (tab.floatingShown === (verb === "Show")) return false;
    return andThen(context.act(`${verb.toLowerCase()}-floating-panes`, { tabId }), () => true);
  };
  const summary = `${verb} the floating panes of the active tab, or of the tab with an id. Return whether that changed.`;
  return { summary, permission: CHANGE, payload: optionalTab, reply: orError(written(bool)), run };
}

export const ShowFloatingPanes = setsFloating("Show");
export const HideFloatingPanes = setsFloating("Hide");

export const SetFloatingPanePinned = direct(
  "change-floating-pane-coordinates",
  "Say whether a floating pane stays on top while the others are hidden.",
  message({ paneId: [1, paneId], pinned: [2, bool] }),
);

export const ChangeFloatingPanesCoordinates = defineCommand({
  summary: "Move and resize floating panes. Those that have closed or do not float are passed over.",
  permission: CHANGE,
  payload: only(1, list(message({ paneId: [1, paneId], coordinates: [2, coordinates] }))),
  run(context, changes): void {
    const { session } = context;
    for (const { paneId: id, coordinates: place } of changes) {
      const pane = session.panes[id];
      const asksSomething = Object.values(place).some((value) => value !== undefined);
      if (pane && asksSomething && isFloating(tabOf(session, pane), pane))
        context.act("change-floating-pane-coordinates", { paneId: id, ...place });
    }
  },
});

export const TogglePaneFrames = plain("toggle-pane-frames", "Step through the frame styles.");
export const SetPaneFrameStyle = acts(
  "set-pane-frame-style",
  "Choose how panes are framed.",
  only(1, choice(["full", "titles", "none"])),
  (style) => ({ style }),
);
export const TogglePaneBorderless = onPane("toggle-pane-borderless", "Take a pane's frame away, or give it back.");
export const SetPaneBorderless = direct(
  "set-pane-borderless",
  "Say whether a pane goes without a frame.",
  message({ paneId: [1, paneId], borderless: [2, bool] }),
);

export const SetPaneColor = defineCommand({
  summary: "Set a pane's default colours, as `#rrggbb`. One that is left out goes back to the terminal's.",
  permission: CHANGE,
  payload: message({ paneId: [1, paneId], fg: [2, optional(text)], bg: [3, optional(text)] }),
  run(context, { paneId: id, fg, bg }): void {
    const set = (): unknown => (fg ?? bg) !== undefined && context.act("set-pane-color", { paneId: id, fg, bg });
    // Setting comes first, so that a bad colour changes nothing.
    set();
    if (fg !== undefined && bg !== undefined) return;
    context.act("set-pane-color", { paneId: id, reset: true });
    set();
  },
});
