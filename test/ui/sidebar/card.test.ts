import { expect, test } from "bun:test";
import { ZELLIJ_THEME } from "../../../src/config/themes/theme.ts";
import type { Dialog } from "../../../src/protocol/dialog.ts";
import { createInertScreen } from "../../../src/server/panes/inert-screen.ts";
import { dialogRows } from "../../../src/session/agents/dialog.ts";
import { lineWidth } from "../../../src/ui/kit/line.ts";
import { type CardRow, drawCard, shortcutsOf } from "../../../src/ui/sidebar/card.ts";
import type { PaneEntry } from "../../../src/ui/sidebar/entries.ts";
import { Palette } from "../../../src/ui/sidebar/palette.ts";
import { ageOf } from "../../../src/ui/sidebar/wording.ts";
import { DEFAULT_COLOR, rgbColor } from "../../../src/vt/color.ts";

const COLUMNS = 40;
const RULE = "─".repeat(COLUMNS);
const entry = { pane: { label: "helper" }, tab: { name: "fix" }, session: { name: "api" } } as PaneEntry;
const palette = new Palette(ZELLIJ_THEME, false);

function dialogOn(lines: string[], question: string): Dialog {
  const { terminal } = createInertScreen({ columns: COLUMNS, rows: 30 });
  terminal.writeText(lines.join("\r\n"));
  return { rows: dialogRows(terminal, question), columns: COLUMNS, background: 0, wording: "", token: "" };
}

function cardOf(dialog: Dialog, columns = 100, rows = 40): CardRow[] {
  const content = {
    entry,
    dialog,
    problem: undefined,
    draft: { text: "", caret: 0 },
    isAnswering: false,
    buttons: [],
    scroll: 0,
  };
  return drawCard(content, palette, { columns, rows }).rows;
}

function textOf({ line }: CardRow): string {
  return line.map(({ text }) => text).join("");
}

function bodyOf(rows: CardRow[]): string[] {
  return rows.slice(1, -2).map((row) => textOf(row).slice(2, -1).trimEnd());
}

test.each([
  ["a rule", ["earlier", RULE, " make all", " Go on?", " 1. Yes"]],
  [
    "a box",
    ["earlier", `╭${"─".repeat(12)}╮`, "│ make all   │", "│ Go on?     │", "│ 1. Yes     │", `╰${"─".repeat(12)}╯`],
  ],
  ["a side line", ["earlier", "", "  ┃ make all", "  ┃ Go on?", "  ┃ 1. Yes", "", "footer"]],
  ["two blank rows", ["earlier", "", "", "  make all", "  Go on?", "  1. Yes"]],
])("a dialog that is set off by %s is shown without what is around it", (_, lines) => {
  expect(bodyOf(cardOf(dialogOn(lines, "Go on?")))).toEqual(["make all", "Go on?", "1. Yes"]);
});

test("a command cannot hide its start by looking like the top of a dialog", () => {
  for (const top of [[RULE], ["", ""]]) {
    const lines = [...top, "  Go on?", "  rm -r data", `  ${"─".repeat(20)}`, "", "", "  Go on?", "  ls", "  1. Yes"];
    expect(bodyOf(cardOf(dialogOn(lines, "Go on?")))).toContain("rm -r data");
  }
});

test("only the last numbered list has choices", () => {
  const dialog = dialogOn([RULE, "1. Plan", "2. Build", "3. Ship (s)", "Go on?", "› 1. Yes (y)", "  2. No"], "Go on?");
  expect(shortcutsOf(dialog)).toEqual(["1", "2", "y"]);
  const keys = cardOf(dialog)
    .slice(1, -2)
    .map(({ keyAt }) => keyAt?.(5));
  expect(keys).toEqual([undefined, undefined, undefined, undefined, "1", "2"]);
});

test("a narrow card loses no text, and a short one says how much is out of sight", () => {
  const lines = ["cp 日本語のファイル名 /a/long/path/here", "Go on?", "1. Yes, and do not ask me again"];
  const dialog = dialogOn([RULE, ...lines], "Go on?");
  for (let columns = 8; columns < 60; columns++) {
    const rows = cardOf(dialog, columns);
    expect(new Set(rows.map(({ line }) => lineWidth(line))).size).toBe(1);
    expect(bodyOf(rows).join("").replaceAll(" ", "")).toBe(lines.join("").replaceAll(" ", ""));
  }
  expect(cardOf(dialog, 60, 5).map(textOf).join("\n")).toContain("1 more above");
});

test("text that a program drew for a dark terminal can be read on a light one", () => {
  expect(palette.adapted(rgbColor(255, 255, 255))).toBe(DEFAULT_COLOR);
  expect(palette.adapted(rgbColor(255, 255, 0))).toBe(palette.text("", "attention").look.foreground);
  expect(palette.adapted(rgbColor(255, 90, 90))).toBe(palette.text("", "blocked").look.foreground);
});

test("an age is redrawn only when its label changes", () => {
  expect([5_000, 90_000, 3_600_000, 2 * 86_400_000 - 1].map(ageOf)).toEqual([
    { text: "now", lastsMs: 55_000 },
    { text: "1m", lastsMs: 30_000 },
    { text: "1h", lastsMs: 3_600_000 },
    { text: "1d", lastsMs: 1 },
  ]);
});
