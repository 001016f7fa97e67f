// Runs in a pane, as `probe.ts keys` or `probe.ts resizes`. It shows a marker when it is ready, and answers each key, or
// each change of width, with the next one in the same place.

import { readSync, writeSync } from "node:fs";
import { answerMarker } from "./markers.ts";

let answered = 0;

function answer(): void {
  writeSync(1, `\r${answerMarker(answered++)}`);
}

function answerKeys(): void {
  Bun.spawnSync(["stty", "-icanon", "-echo"], { stdin: "inherit" });
  const key = Buffer.alloc(1);
  do answer();
  while (readSync(0, key) > 0);
}

function answerResizes(): void {
  let width = process.stdout.columns;
  process.stdout.on("resize", () => {
    if (process.stdout.columns !== width) answer();
    width = process.stdout.columns;
  });
  process.stdin.resume();
  answer();
}

if (process.argv[2] === "keys") answerKeys();
else answerResizes();
