import { expect, test } from "bun:test";
import { decodeOs, encodeOs } from "../../src/base/os-string.ts";
import { dirname, relative, resolve } from "../../src/base/path.ts";

test.each([
  ["636166e9", "caf\udce9"],
  ["efbbbfc3a9f09f9280", "\ufeffé💀"],
  ["eda080", "\udced\udca0\udc80"],
  ["c080e28241", "\udcc0\udc80\udce2\udc82A"],
  ["f09f928080", "💀\udc80"],
])("the bytes %s are the string %j", (hex, text) => {
  expect(decodeOs(Uint8Array.fromHex(hex))).toBe(text);
  expect(encodeOs(text).toHex()).toBe(hex);
});

test("any bytes come back from a string that has been through JSON", () => {
  for (let round = 0; round < 200; round++) {
    const bytes = crypto.getRandomValues(new Uint8Array(500));
    expect(encodeOs(JSON.parse(JSON.stringify(decodeOs(bytes)))).toHex()).toBe(bytes.toHex());
  }
});

test("paths are put together and taken apart with their bytes", () => {
  expect(resolve("/caf\udce9/a", "../é")).toBe("/caf\udce9/é");
  expect(dirname("/caf\udce9/a")).toBe("/caf\udce9");
  expect(relative("/é", "/é/caf\udce9")).toBe("caf\udce9");
});
