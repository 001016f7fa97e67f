import { expect, test } from "bun:test";
import fc from "fast-check";
import { encodePaste } from "../../src/input/paste.ts";
import { DEFAULT_MODES, modesWith, textOf } from "./support.ts";

const bracketed = (text) => textOf(encodePaste(text, modesWith({ bracketedPaste: true })));

test("only a pane that asked gets the markers", () => {
  expect(bracketed("a\n界~\n")).toBe("\x1b[200~a\n界~\n\x1b[201~");
  expect(textOf(encodePaste("a\n界~\n", DEFAULT_MODES))).toBe("a\n界~\n");
});

test("end markers are removed however deeply they are nested", () => {
  expect(bracketed(`a${"\x1b[20".repeat(50_000)}${"1~".repeat(50_000)}b\u009b201~`)).toBe("\x1b[200~ab\x1b[201~");
});

test("pasted text never closes its own bracket", () => {
  const piece = fc.constantFrom("\x1b[201~", "\x1b[20", "1~", "\x1b", "[201~", "\u009b201~", "x");
  const property = fc.property(fc.array(piece), (pieces) => {
    const pasted = bracketed(pieces.join(""));
    expect(pasted.indexOf("\x1b[201~")).toBe(pasted.length - 6);
  });
  fc.assert(property, { seed: 3, numRuns: 500 });
});
