import { expect, test } from "bun:test";
import { encodeKittyKey } from "../../src/input/encode-kitty.ts";
import { keyOf } from "../../src/web/page/keys.ts";

test.each([
  ["Ctrl p under Caps Lock", { key: "P", code: "KeyP", ctrlKey: true }, "absent", "\x1b[112;5u"],
  ["Ctrl Shift p", { key: "P", code: "KeyP", ctrlKey: true, shiftKey: true }, "absent", "\x1b[112:80;6u"],
  ["Ctrl p in a Russian layout", { key: "з", code: "KeyP", ctrlKey: true }, "absent", "\x1b[1079::112;5u"],
  ["Alt +", { key: "+", code: "Equal", altKey: true, shiftKey: true }, "absent", "\x1b[43;3u"],
  ["Alt Left", { key: "ArrowLeft", code: "ArrowLeft", altKey: true }, "absent", "\x1b[1;3D"],
  ["Option f as Alt", { key: "ƒ", code: "KeyF", altKey: true }, "alt", "\x1b[102;3u"],
  ["Option n, a dead key, as Alt", { key: "Dead", code: "KeyN", altKey: true }, "alt", "\x1b[110;3u"],
  ["Option f that types", { key: "ƒ", code: "KeyF", altKey: true }, "types", undefined],
  ["AltGr q", { key: "@", code: "KeyQ", ctrlKey: true, altKey: true, altGraph: true }, "absent", undefined],
  ["a dead key", { key: "Dead", code: "Quote" }, "absent", undefined],
])("the page encodes %s", (_, event, option, bytes) => {
  const key = keyOf({ type: "keydown", getModifierState: () => event.altGraph === true, ...event }, option);
  expect(key && encodeKittyKey(key, 0b101)).toBe(bytes);
});
