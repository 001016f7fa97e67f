import { dirname, relative } from "../../base/path.ts";
import type { FloatingPaneSpec, Layout, PaneSpec, Program, TabSpec } from "../../config/layouts/layout.ts";
import { fitFloating } from "../../layout/floating.ts";
import { templateOf } from "../../layout/index.ts";
import { mapTemplate } from "../../layout/template.ts";
import { runningCommand } from "../activity/foreground.ts";
import { layerFocus } from "../focus/focus.ts";
import { areaOf, arrange, openMemberOf, placementsOf } from "../geometry/arrangement.ts";
import { activeTab } from "../lookup.ts";
import type { ProcessInfo } from "../ports.ts";
import type { Client, Pane, PaneId, Session, Tab } from "../state.ts";
import { tabName } from "../view/titles.ts";
import { asCommandPane, foundCommand } from "./found-command.ts";
import { folderToReopen, resolveSpec } from "./programs.ts";
import { changeSwaps, changeTab, folderOf, SHELL, specsOf } from "./specs.ts";

/** What a pane runs now: for a shell, the command that it has in the foreground, if any. */
export function liveProgram(session: Session, pane: Pane, process?: ProcessInfo): Program {
  const argv = pane.program.kind === "shell" ? runningCommand(session, pane, process) : undefined;
  return argv?.[0] ? { kind: "command", argv } : pane.program;
}

/** An editor on a temporary file cannot be opened again. */
export function isTemporary({ program }: Pane): boolean {
  return program.kind === "edit" && program.temporary === true;
}

/** A temporary pane gives way to the one that it covers. */
function lastingPane(session: Session, pane: Pane): Pane {
  const covered = isTemporary(pane) && session.panes[pane.replaced ?? ""];
  return covered ? lastingPane(session, covered) : pane;
}

/** A bar's directory means nothing, and a plugin's configuration may hold its own. */
function hasFolder({ program, selectable }: Pane): boolean {
  return program.kind !== "plugin" || (selectable && program.configuration.cwd === undefined);
}

export function specOf(
  session: Session,
  pane: Pane,
  process: ProcessInfo | undefined = session.processes.inspect(pane),
): PaneSpec {
  const program = isTemporary(pane) ? SHELL.program : pane.program;
  const cwd = hasFolder(pane) ? folderToReopen(session, pane, process) : undefined;
  const found = foundCommand(session, pane, process);
  return {
    attributes: { ...pane.attributes },
    ...(found ? asCommandPane(found, cwd) : { program, cwd, suspended: program.kind === "command" }),
  };
}

/** The tab's panes are the very objects that `describe` gives. */
export function tabSpecOf(session: Session, client: Client, tab: Tab, describe: (pane: Pane) => PaneSpec): TabSpec {
  const place = (id: PaneId, focus: boolean): PaneSpec =>
    Object.assign(describe(lastingPane(session, session.panes[id]!)), { focus });
  const focus = layerFocus(session, client, tab);
  const tiledFocus = focus.tiled && openMemberOf(placementsOf(session, tab), focus.tiled.id);
  const { viewport } = arrange(session, tab);
  const floating = tab.floating.map(({ id, rect }): FloatingPaneSpec => {
    const { x, y, columns, rows } = fitFloating(rect, viewport);
    const geometry = { x: { cells: x }, y: { cells: y }, width: { cells: columns }, height: { cells: rows } };
    return Object.assign(place(id, id === focus.floating?.id), { geometry });
  });
  return {
    name: tabName(tab),
    focus: tab.id === client.view.tabId,
    hideFloating: !tab.floatingShown,
    tiled: mapTemplate(templateOf(tab.tiling, areaOf(session, tab)), (id) => place(id, id === tiledFocus)),
    // From back to front, where the focused pane will come when the layout is opened.
    floating: floating.sort((a, b) => Number(a.focus) - Number(b.focus)),
  };
}

/** The session as a layout that opens it again, with the focus of `client`. The tabs' directories are absolute. */
export function layoutOf(session: Session, client: Client): Layout {
  const { layoutCwd } = activeTab(session, client);
  const resolved = (pane: PaneSpec): Partial<PaneSpec> => resolveSpec(session.config, pane);
  const newTab = changeTab(session.newTab, (pane) => {
    const isBound = pane.program.kind !== "plugin" && (pane.cwd ?? layoutCwd) !== undefined;
    return { ...resolved(pane), cwd: isBound ? folderOf(pane, layoutCwd ?? session.cwd) : undefined };
  });
  return {
    tabs: session.tabs.map((tab) => tabSpecOf(session, client, tab, (pane) => specOf(session, pane))),
    newTab,
    swaps: changeSwaps(session.swaps, resolved),
  };
}

function isWithin(folder: string, path: string): boolean {
  return folder === "/" || `${path}/`.startsWith(`${folder}/`);
}

/** States once the directory that the panes of `layoutOf` have in common, so that the layout is easy to move. */
export function withCommonFolder(layout: Layout): Layout {
  const folders = layout.tabs.flatMap(specsOf).flatMap((pane) => pane.cwd ?? []);
  if (folders.length === 0) return layout;
  let cwd = folders[0]!;
  for (const folder of folders) while (!isWithin(cwd, folder)) cwd = dirname(cwd);
  const shorten = (tab: TabSpec): TabSpec =>
    changeTab(tab, (pane) =>
      pane.cwd && isWithin(cwd, pane.cwd) ? { cwd: relative(cwd, pane.cwd) || undefined } : {},
    );
  return { ...layout, cwd, tabs: layout.tabs.map(shorten), newTab: shorten(layout.newTab) };
}
