import type { Random } from "./random.ts";

const WORDS = ["cedar", "juniper", "src/main.ts:12", "漢字かな", "e\u0301", "👩‍👩‍👧", "🇳🇴", "\t", "x".repeat(90)];
const PRIVATE_MODES = [1, 6, 7, 25, 47, 69, 1000, 1003, 1004, 1006, 1049, 2004, 2026, 2027, 2031, 2048];
const STRINGS = [
  "]0;a title",
  "]7;file:///nowhere",
  "]8;;file:///nowhere",
  "]8;;",
  "]9;done",
  "]9;4;1;50",
  "]11;?",
  "]4;1;#102030",
  "]52;c;aGVsbG8=",
  "]133;A",
  "]133;B",
  "]133;C",
  "]133;D;1",
  "Pq#1;2;100;0;0#1!40~-!40~",
  "_Ga=T,f=24,s=1,v=1,c=4,r=2;AAAA",
  "_Ga=d",
];

function escapeSequence(random: Random): string {
  const numbers = (): string => random.several(3, () => random.pick([0, 1, 2, 5, 24, 300])).join(";");
  return random.pick([
    () => `\x1b[${numbers()}${random.pick([..."@ABCDEFGHJKLMPSTXZbcdmnrs"])}`,
    () => `\x1b[?${random.pick(PRIVATE_MODES)}${random.pick(["h", "l"])}`,
    () => `\x1b${random.pick(STRINGS)}\x1b\\`,
    () => random.pick(["\x07", "\n", "\x1b7", "\x1b8", "\x1bM", "\x1b#8", "\x1b[>1u", "\x1b[<u"]),
  ])();
}

/** What panes print on request, by name. */
export function outputs(random: Random): Record<string, string | Uint8Array> {
  const words = (): string => random.several(12, () => random.pick(WORDS)).join(" ");
  const repeat = (count: number, make: () => string): string => Array.from({ length: count }, make).join("");
  const escapes = (): string => repeat(400, () => escapeSequence(random) + random.pick(WORDS));
  return {
    lines: repeat(40, () => `${words()}\n`),
    flood: repeat(12_000, () => `\x1b[38;5;${random.below(256)}m${words()}\x1b[m\n`),
    commands: repeat(20, () => `\x1b]133;A\x07$ \x1b]133;B\x07ls\n\x1b]133;C\x07${words()}\n\x1b]133;D;0\x07`),
    escapes: escapes(),
    others: escapes(),
    noise: Uint8Array.from({ length: 20_000 }, () => random.below(256)),
    reset: "\x1bc",
  };
}
