import { expect, test } from "bun:test";
import { chmodSync, lstatSync, readdirSync, symlinkSync } from "node:fs";
import { deleteLayout, layoutPath, layoutText, renameLayout, saveLayout } from "../../../src/config/layouts/store.ts";
import { createHome } from "../../support/index.ts";

const [ONE, TWO] = ["layout { pane; }", "layout { pane; pane; }"];

test.each(["", " ", "..", "../up", "a/b", "a\\b", ".hidden", ".kdl", "a.swap", "a\nb", "a\0", "é".repeat(101)])(
  "%j cannot name a layout",
  (name) => expect(() => layoutPath("/layouts", name)).toThrow("cannot name a layout"),
);

test("a layout that does not load, or whose name is taken, leaves the old one as it was", async () => {
  await using home = createHome({});
  const folder = `${home.mkdir("config")}/layouts`;
  saveLayout(folder, "work", ONE, false);
  expect(() => saveLayout(folder, "work", TWO, false)).toThrow("already");
  expect(() => saveLayout(folder, "work", "layout {", true)).toThrow("work:1:");
  expect(layoutText(folder, "work.kdl")).toBe(ONE);
  expect(readdirSync(folder)).toEqual(["work.kdl"]);
});

test("saving over a link writes the file that it leads to", async () => {
  await using home = createHome({});
  const folder = home.mkdir("layouts");
  symlinkSync(home.write("dotfiles/work.kdl", ONE), `${folder}/work.kdl`);
  saveLayout(folder, "work", TWO, true);
  expect(home.read("dotfiles/work.kdl")).toBe(TWO);
  expect(lstatSync(`${folder}/work.kdl`).isSymbolicLink()).toBe(true);
  chmodSync(`${folder}/work.kdl`, 0o444);
  expect(() => saveLayout(folder, "work", ONE, true)).toThrow(/leads to .*dotfiles.*read-only/);
});

test("a swap file follows its layout, and no other layout is replaced", async () => {
  await using home = createHome({});
  const folder = home.mkdir("layouts");
  for (const file of ["a.kdl", "a.swap.kdl", "b.kdl"]) home.write(`layouts/${file}`, ONE);
  expect(() => renameLayout(folder, "a", "b")).toThrow("already");
  renameLayout(folder, "a", "c");
  expect(readdirSync(folder).sort()).toEqual(["b.kdl", "c.kdl", "c.swap.kdl"]);
  deleteLayout(folder, "c");
  expect(readdirSync(folder)).toEqual(["b.kdl"]);
  expect(() => deleteLayout(folder, "compact")).toThrow("There is no layout");
  expect(layoutText(folder, "compact")).toContain("compact-bar");
});
