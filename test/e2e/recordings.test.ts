import { describe, expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { corpusPath, eventually, needsCorpus, startSession } from "../support/index.ts";

const hasCorpus = needsCorpus("screens");
const read = (name: string) => readFileSync(corpusPath("screens", name), "utf8");
const tidy = (lines: string[]) => lines.map((line) => line.normalize().replace(/ +$/, ""));

describe.if(hasCorpus)("a recording leaves its screen in a real pane, and on the client's terminal", () => {
  const cases = hasCorpus ? read("index.tsv").trim().split("\n").slice(1) : [];

  for (const [name, columns, rows, opost] of cases.map((line) => line.split("\t"))) {
    test(name, async () => {
      const replay = `stty raw -echo ${opost === "on" ? "opost onlcr" : "-opost"}; cat "$1"; exec cat >/dev/null`;
      await using mux = await startSession({
        columns: Number(columns),
        rows: Number(rows),
        config: "pane_frames false",
        files: { replay: `#!/bin/sh\necho ready; read go; printf '\\033c'; ${replay}` },
        args: [
          "--layout-string",
          `layout { pane command="./replay" { args "${corpusPath("screens", `${name}.in`)}"; }; }`,
        ],
        ready: "ready",
      });
      mux.press("Enter");

      const expected = tidy(read(`${name}.txt`).split("\n").slice(0, Number(rows)));
      await eventually(() => expect(tidy(mux.lines())).toEqual(expected));
      // A dump joins wrapped rows, so line ends are left out of the comparison.
      const dumped = (await mux.action("dump-screen")).normalize();
      expect(dumped.replaceAll(/\s/g, "")).toBe(expected.join("").replaceAll(/\s/g, ""));
    });
  }
});
