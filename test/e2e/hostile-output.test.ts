import { describe, expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { expectPaneText, startSession } from "../support/index.ts";

const MEGABYTE = 1 << 20;
/** On the growth of the server's peak memory. */
const CAP = 120 * MEGABYTE;

const peakMemory = (pid: number) =>
  1024 * Number(readFileSync(`/proc/${pid}/status`, "utf8").match(/VmHWM:\s*(\d+)/)![1]);
const ESC = "\x1b";
const label = "x".repeat(100_000);

/** What is limited, the start of the flood, the part that is repeated, and how many megabytes of it. */
const FLOODS: [string, string, string, number][] = [
  ["parameters", `${ESC}[`, "1;", 40],
  ["a parameter's digits", `${ESC}[`, "9", 130],
  ["counts", "", `${ESC}[65535@${ESC}[65535L${ESC}[65535I${ESC}[65;1;1;65535;65535$x`, 1],
  ["repeats", "", `x${ESC}[65535b${" ".repeat(2000)}`, 1],
  ["an OSC", `${ESC}]2;`, "x", 130],
  ["a copy", `${ESC}]52;c;`, "x", 130],
  ["a DCS", `${ESC}P$q`, "x", 130],
  ["an APC", `${ESC}_G`, "x", 130],
  ["a Sixel", `${ESC}Pq`, "~", 130],
  ["titles and their stack", "", `${ESC}]2;${label}\x07${ESC}[22t`, 130],
  ["notifications", "", `${ESC}]99;i=a:d=0;${label}\x07`, 130],
  ["the keyboard stack", "", `${ESC}[>1u`, 80],
  ["code points in a cell", "a", "\u0301", 80],
  ["unread replies", "", `${ESC}[>q`, 20],
];

describe.if(process.platform === "linux")("a server stays under a memory cap, and answers, after a flood of", () => {
  for (const [name, start, part, megabytes] of FLOODS) {
    test(name, async () => {
      await using session = await startSession();
      const pid = await session.serverPid();
      const before = peakMemory(pid);
      session.home.write("start", start);
      session.home.write("megabyte", part.repeat(Math.ceil(MEGABYTE / Buffer.byteLength(part))));
      const flood = `for turn in $(seq ${megabytes}); do cat megabyte; done`;
      const script = `stty raw -echo; cat start; ${flood}; printf '\\030\\033c'survived-$?; sleep 600`;
      const pane = (await session.action("new-pane", "--", "sh", "-c", script)).trim();
      await expectPaneText(session, pane, "survived-0");
      expect(peakMemory(pid) - before).toBeLessThan(CAP);
    });
  }
});
