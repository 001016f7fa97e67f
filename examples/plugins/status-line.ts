// A bar of one row: the mode, the tabs (which can be clicked), the git branch of the focused pane and the time.
//
//   layout {
//       pane
//       pane size=1 borderless=true { plugin location="file:~/plugins/status-line.ts"; }
//   }

import type { Event, Events, Size, StyledText, TabInfo } from "girih/plugin";
import * as girih from "girih/plugin";

const MINUTE_MS = 60_000;
const BRANCH_EVERY_MS = 5_000;

let mode = "normal";
let tabs: TabInfo[] = [];
let branch = "";
/** The folder that `branch` was last asked of. */
let folder: string | undefined;
/** The column at which each drawn tab ends. */
let tabEnds: { end: number; tabId: number }[] = [];

export function load(): void {
  girih.requestPluginPermissions(["ReadApplicationState", "ChangeApplicationState", "RunCommands"]);
}

function start(): void {
  // Not before now: the permission prompt needs the focus.
  girih.setSelectable(false);
  girih.subscribe(["ModeUpdate", "TabUpdate", "PaneUpdate", "CwdChanged", "RunCommandResult", "Mouse"]);
  setInterval(askBranch, BRANCH_EVERY_MS);
  tick();
}

/** A plugin is drawn after each timer, so all that this has to do is wake when the minute changes. */
function tick(): void {
  setTimeout(tick, MINUTE_MS - (Date.now() % MINUTE_MS));
}

function focusedFolder(): string | undefined {
  try {
    return girih.getPaneCwd(girih.getFocusedPaneInfo().paneId);
  } catch {
    // A plugin has the focus, or a program that has ended.
    return folder;
  }
}

function askBranch(): void {
  folder = focusedFolder();
  if (folder) girih.runCommand({ command: ["git", "-C", folder, "branch", "--show-current"], context: { folder } });
}

function click({ action, x }: Events["Mouse"]): void {
  const tab = tabEnds.find(({ end }) => x < end);
  if (action === "click" && tab && x >= girih.textWidth(mode) + 2) girih.goToTabWithId(tab.tabId);
}

export function update({ type, data }: Event): boolean {
  switch (type) {
    case "PermissionRequestResult":
      if (data) start();
      return true;
    case "ModeUpdate":
      mode = data.mode;
      return true;
    case "TabUpdate":
      tabs = data;
      return true;
    case "PaneUpdate":
    case "CwdChanged":
      if (focusedFolder() !== folder) askBranch();
      return false;
    case "RunCommandResult":
      if (data.context.folder === folder) branch = girih.decodeText(data.stdout).trim();
      return true;
    case "Mouse":
      click(data);
      return false;
    default:
      return false;
  }
}

export function render({ columns }: Size): string {
  const time = new Date().toTimeString().slice(0, 5);
  const right = girih.truncate(branch ? ` ${branch}  ${time} ` : ` ${time} `, columns);
  const room = columns - girih.textWidth(right);
  let drawn = "";
  let x = 0;
  const put = (item: StyledText): void => {
    const width = Math.min(girih.textWidth(item.text), room - x);
    if (width > 0) drawn += girih.text(item, { x, y: 0, width });
    x += width;
  };
  put({ text: ` ${mode.toUpperCase()} `, emphasis0: mode !== "normal", emphasis2: mode === "normal" });
  tabEnds = tabs.map(({ name, active, isFullscreen, tabId }) => {
    put({ text: ` ${name}${isFullscreen ? " (full)" : ""} `, selected: active, dim: !active });
    return { end: x, tabId };
  });
  return drawn + girih.text({ text: right, emphasis1: true }, { x: room, y: 0 });
}
