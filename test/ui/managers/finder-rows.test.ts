import { expect, test } from "bun:test";
import type { PlacePane, PlacesView } from "../../../src/plugins/api/places.ts";
import { completionsOf, rowsOf, type Scope } from "../../../src/ui/managers/finder/rows.ts";

function pane(number: number, tab: string, usedAt: number): PlacePane {
  return { id: `terminal_${number}`, title: "sh", tabId: tab.length, tab, state: undefined, usedAt };
}

/** Another terminal has been in "busy" since this client last moved. */
const VIEW: PlacesView = {
  sessions: [
    { name: "own", status: "current", folder: "/h/own", panes: [pane(10, "a", 4), pane(9, "a", 5), pane(2, "bb", 1)] },
    { name: "old", status: "exited", folder: undefined, panes: [] },
    { name: "left", status: "running", folder: "/srv", panes: [pane(0, "a", 3)] },
    { name: "busy", status: "running", folder: "/srv", panes: [pane(0, "a", 9)] },
  ],
  folders: ["/h/own", "/h/new"],
  folderProblem: undefined,
  home: "/h",
  isConfined: false,
  trail: ["terminal_9", "plugin_7", "terminal_10"],
  lastSession: "left",
};

test.each<[Scope, string[]]>([
  ["all", ["own a sh (2)", "left a sh", "busy a sh", "own bb sh", "own a sh (1) here", "old exited", "new folder"]],
  ["tabs", ["left a sh", "busy a sh", "own bb sh", "own a sh (1) here"]],
  ["sessions", ["left a sh", "busy a sh", "own a sh (1) here", "old exited"]],
  ["folders", ["own folder", "new folder"]],
])("%s is listed with the client's own last steps first", (scope, expected) => {
  const rows = rowsOf(VIEW, scope).map(({ name, tab, pane, note }) =>
    [name, tab, pane, note].filter(Boolean).join(" "),
  );
  expect(rows).toEqual(expected);
});

test.each<[string, string[]]>([
  ["/c/", ["/c", "/c/api", "/c/api2", "/c/web", "/c/web/ui"]],
  ["/c/w", ["/c/web", "/c/web/ui", "/c/w"]],
  ["/c/api", ["/c/api", "/c/api2"]],
  ["/c/.g", ["/c/.git", "/c/.g"]],
  ["/c/none", ["/c/none"]],
])("the path %s is completed", (typed, expected) => {
  expect(completionsOf(typed, [".git", "api", "api2", "web"], ["/c/web/ui", "/d"])).toEqual(expected);
});
