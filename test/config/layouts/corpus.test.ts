import { describe, expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { UserError } from "../../../src/base/errors.ts";
import { loadLayout } from "../../../src/config/layouts/load.ts";
import { corpusPath } from "../../support/corpus.ts";
import { needsCorpus } from "../../support/needs.ts";
import { rectanglesOf } from "./support.ts";

const present = needsCorpus("kdl");

function table(name) {
  if (!present) return [];
  const lines = readFileSync(corpusPath("kdl", name), "utf8").trimEnd().split("\n");
  return lines.slice(1).map((line) => line.split("\t"));
}

describe.skipIf(!present)("real users' layouts", () => {
  const geometry = table("geometry.tsv");
  const layouts = table("index.tsv").filter(([file]) => file.startsWith("layouts/") && !file.endsWith(".swap.kdl"));

  test("the corpus lists some", () => {
    expect(layouts.length).toBeGreaterThan(0);
  });

  for (const [file, , , , , verdict] of layouts) {
    const load = () => loadLayout({ name: file, cwd: corpusPath("kdl") });
    if (verdict === "no") {
      test(`${file} is refused`, () => expect(load).toThrow(UserError));
      continue;
    }
    test(`${file} has the panes and rectangles that it has in Zellij`, () => {
      const panes = load().tabs.flatMap((tab, index) => [
        ...rectanglesOf(tab).map((rectangle) => `${index + 1} tiled ${rectangle}`),
        ...tab.floating.map(() => `${index + 1} floating`),
      ]);
      const expected = geometry
        .filter(([name]) => name === file)
        .map((row) => row.slice(1, row[2] === "tiled" ? undefined : 3).join(" "));
      expect(panes.sort()).toEqual(expected.sort());
    });
  }
});
