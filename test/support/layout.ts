import { expect } from "bun:test";
import { eventually } from "./eventually.ts";
import type { Session } from "./session.ts";

/** Waits until the panes of the active tab lie like this: "ID X,Y COLUMNSxROWS", with a star on the focused one. */
export async function expectLayout(session: Session, wanted: readonly string[]): Promise<void> {
  await eventually(async () => {
    const [panes, tabs] = await Promise.all([session.panes(), session.tabs()]);
    const shown = panes
      .filter((pane) => pane.tab_id === tabs.find((tab) => tab.active)?.tab_id)
      .map((pane) => {
        const place = `${pane.pane_x},${pane.pane_y} ${pane.pane_columns}x${pane.pane_rows}`;
        return `${pane.id} ${place}${pane.is_focused ? " *" : ""}`;
      });
    expect(shown).toEqual([...wanted]);
  });
}

/** Waits until the tabs have these names, with a star on the active one. */
export async function expectTabs(session: Session, wanted: readonly string[]): Promise<void> {
  await eventually(async () => {
    expect((await session.tabs()).map((tab) => `${tab.name}${tab.active ? " *" : ""}`)).toEqual([...wanted]);
  });
}

/** Waits until the text of a pane matches. */
export async function expectPaneText(
  session: Session,
  paneId: string,
  wanted: string | RegExp,
  timeoutMs?: number,
): Promise<void> {
  const dump = (): Promise<string> => session.action("dump-screen", "--pane-id", paneId);
  await eventually(async () => expect(await dump()).toMatch(wanted), timeoutMs);
}
