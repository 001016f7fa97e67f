import { describe, expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { deflateSync } from "node:zlib";
import { TIMEOUT_MS } from "../support/eventually.ts";
import { expectPaneText, startSession } from "../support/index.ts";

const MEGABYTE = 1 << 20;
/** On the growth of the server's peak memory. */
const CAP = 120 * MEGABYTE;

const peakMemory = (pid: number) =>
  1024 * Number(readFileSync(`/proc/${pid}/status`, "utf8").match(/VmHWM:\s*(\d+)/)![1]);
const ESC = "\x1b";
const squeezed = deflateSync(Buffer.alloc(4 * MEGABYTE, 1)).toString("base64");
const image = (size: string) => `${ESC}_Ga=T,q=2,C=1,o=z,${size};${squeezed}${ESC}\\`;
const label = "x".repeat(100_000);

/** What is limited, the start of the flood, the part that is repeated, how many megabytes of it, and what it may keep. */
const FLOODS: [string, string, string, number, number?][] = [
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
  [
    "chunks of one image",
    `${ESC}_Gf=32,s=5000,v=5000,m=1;${ESC}\\`,
    `${ESC}_Gm=1;${"A".repeat(4096)}${ESC}\\`,
    400,
    200,
  ],
  ["images that inflate beyond their size", "", image("s=10,v=10"), 1],
  ["images", "", image("s=1024,v=1024"), 1, 400],
  ["unread replies", "", `${ESC}[>q`, 20],
];

describe.if(process.platform === "linux")("a server stays under a memory cap, and answers, after a flood of", () => {
  for (const [name, start, part, megabytes, kept = 0] of FLOODS) {
    test(name, async () => {
      await using session = await startSession();
      const pid = await session.serverPid();
      const before = peakMemory(pid);
      session.home.write("start", start);
      session.home.write("megabyte", part.repeat(Math.ceil(MEGABYTE / Buffer.byteLength(part))));
      const flood = `for turn in $(seq ${megabytes}); do cat megabyte; done`;
      const script = `stty raw -echo; cat start; ${flood}; printf '\\030\\033c'survived-$?; sleep 600`;
      const pane = (await session.action("new-pane", "--", "sh", "-c", script)).trim();
      await expectPaneText(session, pane, "survived-0", 3 * TIMEOUT_MS);
      expect(peakMemory(pid) - before).toBeLessThan(CAP + kept * MEGABYTE);
    });
  }
});
