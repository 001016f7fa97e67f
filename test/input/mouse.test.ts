import { expect, test } from "bun:test";
import { CTRL, SHIFT } from "../../src/input/key.ts";
import { encodeMouse } from "../../src/input/mouse.ts";
import { decode, modesWith, textOf } from "./support.ts";

const mouse = (action, button, changes = {}) => ({ action, button, x: 8, y: 3, modifiers: 0, ...changes });
const report = (event, mouseTracking, mouseEncoding, cell) =>
  encodeMouse(event, modesWith({ mouseTracking, mouseEncoding }), cell);

test.each([
  ["\x1b[<0;9;4M", 1006, mouse("press", "left")],
  ["\x1b[<2;9;4m", 1006, mouse("release", "right")],
  ["\x1b[<33;9;4M", 1006, mouse("move", "middle")],
  ["\x1b[<35;9;4M", 1006, mouse("move", "none")],
  ["\x1b[<84;9;4M", 1006, mouse("wheel", "up", { modifiers: CTRL | SHIFT })],
  ["\x1b[<66;9;4M", 1006, mouse("wheel", "left")],
  ["\x1b[<128;9;4M", 1006, mouse("press", "back")],
  ["\x1b[M )$", 0, mouse("press", "left")],
  ["\x1b[M#)$", 0, mouse("release", "none")],
  ["\x1b[Ma)$", 0, mouse("wheel", "down")],
])("%j is read from a host and written to a pane alike", (text, encoding, event) => {
  expect(decode(text)).toEqual([{ type: "mouse", mouse: event }]);
  expect(textOf(report(event, 1003, encoding))).toBe(text);
});

test.each([
  [0, []],
  [9, ["press"]],
  [1000, ["press", "release", "wheel"]],
  [1002, ["press", "release", "wheel", "drag"]],
  [1003, ["press", "release", "wheel", "drag", "hover"]],
])("tracking mode %d reports %j", (tracking, expected) => {
  const events = {
    press: mouse("press", "left"),
    release: mouse("release", "left"),
    wheel: mouse("wheel", "up"),
    drag: mouse("move", "left"),
    hover: mouse("move", "none"),
  };
  expect(Object.keys(events).filter((name) => report(events[name], tracking, 1006))).toEqual(expected);
});

test("mode 9 leaves out the modifiers", () => {
  expect(textOf(report(mouse("press", "left", { modifiers: CTRL }), 9, 0))).toBe("\x1b[M )$");
});

test("a far column is reported by the encodings that can reach it", () => {
  const far = mouse("press", "left", { x: 299 });
  expect(report(far, 1000, 0)).toBeUndefined();
  expect(textOf(report(far, 1000, 1005))).toBe("\x1b[M \u014c$");
  expect(textOf(report(far, 1000, 1015))).toBe("\x1b[32;300;4M");
  expect(textOf(report(far, 1000, 1016, { width: 10, height: 20 }))).toBe("\x1b[<0;2996;71M");
});

test("a release outside the pane is reported at the nearest place that can be encoded", () => {
  expect([...report(mouse("release", "left", { x: 299, y: -2 }), 1000, 0)].slice(3)).toEqual([35, 255, 33]);
});
