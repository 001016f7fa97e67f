import { expect, test } from "bun:test";
import { existsSync, readFileSync } from "node:fs";
import { startSession } from "../support/index.ts";

test("keys are echoed beside a flood, and the flood's last screen is drawn too", async () => {
  await using session = await startSession();
  const flood = "until [ -e stop ]; do seq 5000; done; echo flood-over; cat";
  await session.action("new-pane", "--direction", "right", "--", "sh", "-c", flood);
  await session.action("move-focus", "left");
  let typed = "";
  for (const letter of "#typed-beside-it") {
    if (letter === "b") session.home.write("stop", "");
    session.type(letter);
    typed += letter;
    await session.waitFor(typed);
  }
  await session.waitFor("flood-over");
  expect(session.text()).toContain(typed);
});

const SCHEDULING = "/proc/self/sched";
const sliceIn = (text: string) => text.match(/^se\.slice\s*:\s*(\d+)/m)?.[1];
const usualSlice = existsSync(SCHEDULING) ? sliceIn(readFileSync(SCHEDULING, "utf8")) : undefined;

test.skipIf(!usualSlice)("a pane's programs do not inherit the server's short time slice", async () => {
  await using session = await startSession();
  const pane = await session.action("new-pane", "--", "sh", "-c", `grep se.slice ${SCHEDULING} | tr -s ' '; cat`);
  await session.waitFor(/se\.slice : \d/);
  const shown = sliceIn(await session.action("dump-screen", "--pane-id", pane.trim()));
  expect(Number(shown)).toBeGreaterThan(100_000);
});
