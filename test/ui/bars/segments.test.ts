import { expect, test } from "bun:test";
import { textWidth } from "../../../src/vt/width.ts";
import { openBar, tabsNamed, withoutSgr } from "./bar-driver.ts";

const segments = [
  { kind: "directory", text: "~/projects/日本語/packages/server" },
  { kind: "branch", text: "main" },
  { kind: "clock", text: "12:30" },
];
const tabs = tabsNamed(["editor", "server", "logs"]);

test("short of room, long segments are cut and then those on the left are dropped", () => {
  const bar = openBar("tab-bar", { tabs, segments });
  expect(bar.text(160)).toEndWith(" ~/projects/日本語/packages/server · main · 12:30");
  expect(bar.text(80)).toEndWith(" …/packages/server · main · 12:30");
  expect(bar.text(40)).toEndWith(" main · 12:30");
  expect(bar.text(40)).toContain("editor");
});

test.each(["tab-bar", "compact-bar"])("%s fills every width exactly", (name) => {
  const bar = openBar(name, { tabs, segments });
  for (let columns = 1; columns <= 120; columns++) expect(textWidth(withoutSgr(bar.render(columns)))).toBe(columns);
});
