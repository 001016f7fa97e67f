import { describe, expect, test } from "bun:test";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { corpusPath } from "../support/corpus.ts";
import { checkIntegrity, TestTerminal } from "./harness.ts";

const corpus = corpusPath("screens");

describe("recordings of real programs", () => {
  if (!existsSync(corpus)) {
    test.skip("are skipped, because the corpus is absent", () => {});
    return;
  }
  const cases = readFileSync(join(corpus, "index.tsv"), "utf8").trim().split("\n").slice(1);

  for (const [name, columns, rows, opost, wraps] of cases.map((line) => line.split("\t"))) {
    test(`${name} leaves its screen`, () => {
      const recorded = readFileSync(join(corpus, `${name}.in`), "latin1");
      const terminal = new TestTerminal(Number(columns), Number(rows));

      terminal.write(Buffer.from(opost === "on" ? recorded.replaceAll("\n", "\r\n") : recorded, "latin1"));

      const expected = readFileSync(join(corpus, `${name}.txt`), "utf8").normalize();
      expect(terminal.screen().map((line) => line.normalize())).toEqual(expected.split("\n").slice(0, Number(rows)));
      for (let row = 1; row < terminal.rows; row++) {
        if (terminal.rowAt(terminal.screenTop + row - 1).wrapped) expect(wraps.split(",")).toContain(String(row));
      }
      checkIntegrity(terminal);
    });
  }
});
