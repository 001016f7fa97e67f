import type { BarState } from "../kit/bar.ts";
import type { Click } from "../kit/line.ts";

/** A right click on a row of tabs opens the menu of the tab that a left click would go to, or else the active one's. */
export function openTabMenu({ tabs = [] }: BarState, button: Click | undefined): Click {
  const index = button?.find(({ name }) => name === "go-to-tab")?.args?.index;
  const tab = tabs.find(({ position, active }) => (index === undefined ? active : position + 1 === index));
  return tab ? [{ name: "open-tab-menu", args: { tabId: tab.tabId } }] : [];
}
