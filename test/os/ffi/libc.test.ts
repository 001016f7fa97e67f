import { expect, test } from "bun:test";
import { bind } from "../../../src/os/ffi/libc.ts";

test("a function that the C library lacks is named in the error", () => {
  expect(() => bind({ no_such_function: { args: [] } })).toThrow(/C library cannot run girih.*"no_such_function"/);
});
