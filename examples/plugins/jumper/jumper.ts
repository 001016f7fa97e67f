// Jump to any pane of any tab by typing a few letters of its title or its tab's name. Ctrl a marks the chosen pane
// with a number, or takes its mark away. Then that digit goes there, and so does a key bound as Alt 1 is here:
//
//   keybinds {
//       shared_except "locked" {
//           bind "Alt g" {
//               LaunchOrFocusPlugin "file:~/plugins/jumper/jumper.ts" { floating true; move_to_focused_tab true; }
//           }
//           bind "Alt 1" { MessagePlugin { name "jump"; payload "1"; }; }
//       }
//   }

import type { Event, Events, PipeMessage, Size, TabInfo } from "girih/plugin";
import * as girih from "girih/plugin";
import { type Match, match } from "./fuzzy.ts";

const MAX_MARKS = 9;
const HELP = "Enter go  Ctrl a mark  1-9 jump  Esc";

interface Choice extends Match {
  paneId: string;
  label: string;
}

let tabs: TabInfo[] = [];
let panesOfTabs: Events["PaneUpdate"] = [];
let query = "";
let selected = 0;
/** The marked panes. Taking a mark away leaves a hole, so that the others keep their numbers. */
const marks: (string | undefined)[] = new Array(MAX_MARKS).fill(undefined);

export function load(): void {
  girih.requestPluginPermissions(["ReadApplicationState", "ChangeApplicationState"]);
  girih.subscribe(["TabUpdate", "PaneUpdate", "PaneClosed", "Key", "PastedText"]);
}

function choices(): Choice[] {
  const found = panesOfTabs.flatMap(({ tabPosition, panes }) =>
    panes.flatMap(({ paneId, title, isPlugin }) => {
      const label = `${tabs[tabPosition]?.name ?? ""} / ${title}`;
      const matched = isPlugin ? undefined : match(query, label);
      return matched ? { paneId, label, ...matched } : [];
    }),
  );
  return found.sort((one, other) => one.cost - other.cost);
}

function search(text: string): void {
  query = text;
  selected = 0;
}

/** The plugin hides and does not close, so it keeps its marks. */
function leave(): void {
  search("");
  girih.hideSelf();
}

function jump(paneId: string | undefined): void {
  if (!paneId) return;
  leave();
  try {
    girih.focusTerminalPane({ paneId });
  } catch (error) {
    // It has closed this very moment.
    console.log(error);
  }
}

function toggleMark(paneId: string | undefined): void {
  if (!paneId) return;
  if (marks.includes(paneId)) marks[marks.indexOf(paneId)] = undefined;
  else if (marks.includes(undefined)) marks[marks.indexOf(undefined)] = paneId;
}

function press(key: string): void {
  const all = choices();
  const marked = query === "" ? marks[Number(key) - 1] : undefined;
  if (marked) jump(marked);
  else if (key === "Enter") jump(all[selected]?.paneId);
  else if (key === "Esc") leave();
  else if (key === "Ctrl a") toggleMark(all[selected]?.paneId);
  else if (key === "Down") selected = Math.max(0, Math.min(selected + 1, all.length - 1));
  else if (key === "Up") selected = Math.max(0, selected - 1);
  else if (key === "Backspace") search([...query].slice(0, -1).join(""));
  else if (key === "Space") search(`${query} `);
  else if ([...key].length === 1) search(query + key);
}

export function update({ type, data }: Event): boolean {
  if (type === "TabUpdate") tabs = data;
  else if (type === "PaneUpdate") panesOfTabs = data;
  else if (type === "PaneClosed" && marks.includes(data)) toggleMark(data);
  else if (type === "PastedText") search(query + data.trim());
  else if (type === "Key") press(data);
  return true;
}

export function pipe({ name, payload }: PipeMessage): void {
  if (name === "jump") jump(marks[Number(payload) - 1]);
}

export function render({ rows, columns }: Size): string {
  const all = choices();
  selected = Math.max(0, Math.min(selected, all.length - 1));
  const room = Math.max(1, rows - 2);
  const first = Math.max(0, selected - room + 1);
  const lines = all.slice(first, first + room).map(({ paneId, label, places }, row) => {
    const item = {
      text: `${marks.indexOf(paneId) + 1 || " "} ${label}`,
      selected: first + row === selected,
      emphasis0: [0],
      emphasis3: places.map((place) => place + 2),
    };
    return girih.text(item, { x: 0, y: row + 1, width: columns });
  });
  return [
    girih.text({ text: `> ${query}_`, emphasis2: [0] }, { x: 0, y: 0, width: columns }),
    ...lines,
    girih.text({ text: HELP, dim: true }, { x: 0, y: rows - 1, width: columns }),
  ].join("");
}
