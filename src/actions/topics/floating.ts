import { failed, invalid } from "../../base/errors.ts";
import { PANE_ATTRIBUTES } from "../../config/layouts/pane-attributes.ts";
import { changeFloating } from "../../layout/floating.ts";
import { isDiscreet, seesFloating } from "../../session/focus/focus.ts";
import { reshapeFloating } from "../../session/geometry/moving.ts";
import { isFloating } from "../../session/lookup.ts";
import { focusLayer, openPane, requireFloating, showFloating, toggleFloating } from "../../session/panes/panes.ts";
import { shellFolder } from "../../session/panes/programs.ts";
import { SHELL } from "../../session/panes/specs.ts";
import type { Tab } from "../../session/state.ts";
import { arg } from "../core/arg.ts";
import { attributesFrom, geometryArgs, geometryFrom, REQUIRED_PANE } from "../core/common.ts";
import { type Action, type Context, defineAction } from "../core/define.ts";

/** A phone's key switches layer for that phone alone. A script always changes the tab itself. */
function goToLayer({ session, client, caller }: Context, tab: Tab, floating: boolean): void {
  const isPrivate = !caller && tab.id === client.view.tabId && isDiscreet(session, client, tab);
  (isPrivate ? focusLayer : showFloating)(session, client, tab, floating);
}

export const toggleFloatingPanes = defineAction({
  name: "toggle-floating-panes",
  summary: "Show or hide a tab's floating panes, opening one if it has none.",
  target: "tab",
  run(context) {
    const { session, client, caller, tab } = context;
    if (tab.floating.length === 0) openPane(session, tab, SHELL, { kind: "floating" }, shellFolder(session, client));
    goToLayer(context, tab, !(caller ? tab.floatingShown : seesFloating(session, client, tab)));
  },
});

function setFloatingShown(verb: "Show" | "Hide", state: "shown" | "hidden"): Action<void> {
  return defineAction({
    name: `${verb.toLowerCase()}-floating-panes`,
    summary: `${verb} a tab's floating panes. The status is 2 if they are ${state} already.`,
    target: "tab",
    run(context) {
      const { caller, tab } = context;
      const shown = state === "shown";
      // If nothing changed, a script is told so. For a key that is no error.
      if (tab.floatingShown === shown && caller) throw invalid(`The floating panes are ${state} already.`);
      if (shown && tab.floating.length === 0) throw failed("The tab has no floating panes.");
      goToLayer(context, tab, shown);
    },
  });
}

export const showFloatingPanes = setFloatingShown("Show", "shown");
export const hideFloatingPanes = setFloatingShown("Hide", "hidden");

export const areFloatingPanesVisible = defineAction({
  name: "are-floating-panes-visible",
  summary: "Print whether a tab's floating panes are shown. The status is 1 if they are not.",
  target: "tab",
  readOnly: true,
  run: ({ tab }) => tab.floatingShown,
  status: (shown) => (shown ? 0 : 1),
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

export const changeFloatingPaneCoordinates = defineAction({
  name: "change-floating-pane-coordinates",
  summary: "Move or resize a floating pane. What is not given stays as it is.",
  target: "pane",
  args: {
    ...REQUIRED_PANE,
    ...geometryArgs(),
    pinned: arg.boolean({ help: PANE_ATTRIBUTES.pinned.help }),
    borderless: arg.boolean({ short: "b", help: PANE_ATTRIBUTES.borderless.help }),
  },
  run({ session, pane }, args) {
    const tab = requireFloating(session, pane);
    if ((args.x ?? args.y ?? args.width ?? args.height ?? args.pinned ?? args.borderless) === undefined)
      throw invalid("One of --x, --y, --width, --height, --pinned and --borderless is required.");
    reshapeFloating(session, tab, pane, (rect, viewport) => changeFloating(rect, viewport, geometryFrom(args)));
    Object.assign(pane.attributes, attributesFrom(args));
  },
});
