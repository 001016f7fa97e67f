import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ATTRIBUTE_NAMES, cleanAttribute, parsePaneColor } from "../../../src/config/layouts/pane-attributes.ts";
import { rgbColor } from "../../../src/vt/color.ts";

test("a purpose loses its control characters, then all but 256 code points, and is unset if empty", () => {
  expect(cleanAttribute("purpose", "a\x00\x1f\x7f\x9f\u2028\u2029 é")).toBe("a é");
  expect(cleanAttribute("purpose", "\n🐟".repeat(300))).toBe("🐟".repeat(256));
  expect(cleanAttribute("purpose", "\t")).toBeUndefined();
});

test.each(["#11aaFF", "#1af", "#1100aa00ff00", "rgb:11/aa/ff", "rgb:1/aa0/ffff"])("%s is a colour", (text) => {
  expect(parsePaneColor(text)).toBe(rgbColor(0x11, 0xaa, 0xff));
  expect(cleanAttribute("default_fg", text)).toBe(text);
});

test.each(["", "red", "#", "#12", "#12345g", "rgb:1/2", "#123456\n"])("%p is no colour", (text) => {
  expect(parsePaneColor(text)).toBeUndefined();
  expect(cleanAttribute("default_bg", text)).toBeUndefined();
});

test("the manual names every attribute", () => {
  const manual = readFileSync(join(import.meta.dir, "../../../docs/layouts.md"), "utf8");
  expect(ATTRIBUTE_NAMES.filter((name) => !manual.includes(`\`${name}\``))).toEqual([]);
});
