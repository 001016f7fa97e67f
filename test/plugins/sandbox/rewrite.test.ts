import { describe, expect, test } from "bun:test";
import fc from "fast-check";
import { MAX_MEMORY_BYTES, MAX_TABLE_ENTRIES } from "../../../src/plugins/sandbox/limits.ts";
import { ADDED_EXPORTS } from "../../../src/plugins/sandbox/wasm/additions.ts";
import { rewrite } from "../../../src/plugins/sandbox/wasm/rewrite.ts";
import { assemble } from "../../support/wasm.ts";

const RELAY = new WebAssembly.Module(assemble(`(module (func (export "f") (import "m" "f") (result i32)))`));
const ENTRIES = `(func (export "_start")) (func (export "load"))`;
const MEMORY = `(memory (export "memory") 16)`;

const moduleOf = (fields, memory = MEMORY) => assemble(`(module ${fields} ${memory} ${ENTRIES})`);
const instanceOf = (bytes, imports) => new WebAssembly.Instance(new WebAssembly.Module(bytes), imports).exports;

/** Runs a rewritten module with a host that gives fuel once, and then no more. */
function limited(bytes) {
  const exports = instanceOf(rewrite(bytes));
  const host = { asked: 0 };
  const refuel = () => (++host.asked === 1 ? 100_000 : 0);
  exports[ADDED_EXPORTS.refuel].set(0, new WebAssembly.Instance(RELAY, { m: { f: refuel } }).exports.f);
  return { exports, host };
}

// Its operands are full of 3 and 0x40, which as instructions would start a loop and grow the memory.
const EVERY_FAMILY = moduleOf(`
  (type $unary (func (param i32) (result i32)))
  (table $functions 4 funcref) (table $things 4 externref)
  (tag $oops (param i32))
  (global $total (mut i32) (i32.const 3))
  (elem (table $functions) (i32.const 3) func $double) (elem $spare func $double) (data $text "\\03\\40\\03")
  (func $double (type $unary) (i32.shl (local.get 0) (i32.const 1)))
  (func $tail (type $unary) (return_call_indirect $functions (type $unary) (local.get 0) (i32.const 3)))
  (func $add (param i32) (global.set $total (i32.add (i32.mul (global.get $total) (i32.const 31)) (local.get 0))))
  (func (export "run") (result i32) (local $vector v128) (local $thing externref)
    (memory.init $text (i32.const 3) (i32.const 0) (i32.const 3)) (data.drop $text)
    (memory.copy (i32.const 64) (i32.const 3) (i32.const 3)) (memory.fill (i32.const 67) (i32.const 3) (i32.const 3))
    (table.init $functions $spare (i32.const 0) (i32.const 0) (i32.const 1)) (elem.drop $spare)
    (table.copy $functions $functions (i32.const 1) (i32.const 0) (i32.const 1))
    (table.fill $things (i32.const 0) (ref.null extern) (i32.const 3))
    (call $add (table.grow $functions (ref.func $double) (i32.const 3))) (call $add (table.size $functions))
    (call $add (ref.is_null (select (result externref) (table.get $things (i32.const 3)) (local.get $thing) (i32.const 3))))
    (call $add (call $tail (call_indirect $functions (type $unary) (i32.const 3) (i32.const 1))))
    (local.set $vector (i8x16.shuffle 3 3 3 3 3 3 3 3 3 3 3 3 3 3 3 3
      (v128.load offset=64 (i32.const 0)) (v128.const i8x16 3 64 3 64 3 64 3 64 3 64 3 64 3 64 3 64)))
    (local.set $vector (v128.load8_lane offset=3 3 (i32.const 0) (local.get $vector)))
    (call $add (i32x4.extract_lane 3 (i32x4.add (local.get $vector) (v128.load32_zero offset=3 (i32.const 0)))))
    (call $add (i32.trunc_sat_f64_s (f64.add (f64.const 0x1.0303030303030p1) (f64.promote_f32 (f32.const 2.047)))))
    (call $add (i32.wrap_i64 (i64.extend8_s (i64.const -0x0303030303030303))))
    (call $add (i32.atomic.load offset=64 (i32.const 0))) (atomic.fence)
    (call $add (try (result i32) (do (throw $oops (i32.const 3))) (catch $oops)))
    (block (block (block (block (br_table 3 3 3 (i32.const 3))))))
    (i32.const 3) (loop (type $unary) (call $double)) (call $add)
    (call $add (memory.grow (i32.const 3))) (call $add (memory.size))
    (global.get $total))`);

describe("a rewritten module", () => {
  test("computes what the original does, with every family of instructions", () => {
    expect(limited(EVERY_FAMILY).exports.run()).toBe(instanceOf(EVERY_FAMILY).run());
  });

  test.each([
    ["a loop", "(loop (br 0))"],
    ["tail calls", "(return_call $run)"],
    ["a loop that catches everything", "(loop $again (try (do (loop (br 0))) (catch_all)) (br $again))"],
    ["a loop inside try_table", "(loop $again (try_table (catch_all $again) (loop (br 0))))"],
    ["a few large fills", "(memory.fill (i32.const 0) (i32.const 0) (i32.const 0x100000))".repeat(50)],
  ])("is stopped in %s", (_, body) => {
    const { exports, host } = limited(moduleOf(`(func $run (export "run") ${body})`));
    expect(() => exports.run()).toThrow(WebAssembly.RuntimeError);
    expect(host.asked).toBe(2);
  });

  test("leaves its start function for the host to call", () => {
    const { exports, host } = limited(moduleOf("(func $begin (loop (br 0))) (start $begin)"));
    expect(host.asked).toBe(0);
    expect(() => exports[ADDED_EXPORTS.start]()).toThrow(WebAssembly.RuntimeError);
  });

  test("cannot grow past the limits, nor past lower ones of its own", () => {
    const { memory, table } = limited(moduleOf(`(table (export "table") 0 1000000 funcref)`)).exports;
    memory.grow(MAX_MEMORY_BYTES / 65536 - 16);
    table.grow(MAX_TABLE_ENTRIES);
    expect(() => memory.grow(1)).toThrow(RangeError);
    expect(() => table.grow(1)).toThrow(RangeError);
    expect(() => limited(moduleOf("", `(memory (export "memory") 1 2)`)).exports.memory.grow(2)).toThrow(RangeError);
  });
});

describe("a refusal names its cause", () => {
  test.each([
    ["not a WebAssembly module", Buffer.from("<!DOCTYPE html>")],
    ["cut short", new Uint8Array(0)],
    ["cut short", EVERY_FAMILY.subarray(0, 400)],
    ["component model", Uint8Array.of(0, 0x61, 0x73, 0x6d, 13, 0, 1, 0)],
    ["Zellij 0.37 or older", moduleOf(`(import "zellij" "host_subscribe" (func))`)],
    ['does not export "load"', assemble(`(module ${MEMORY} (func (export "_start")))`)],
    ['does not export "memory"', moduleOf("", "(memory 1)")],
    ["an imported memory", moduleOf(`(memory (export "memory") (import "env" "memory") 1)`, "")],
    ["a shared memory", moduleOf("", `(memory (export "memory") 1 1 shared)`)],
    ["more than one memory", moduleOf("(memory 1)")],
    ["more than the 64 MiB", moduleOf("", `(memory (export "memory") 1025)`)],
    ["more than the 100000 entries", moduleOf("(table 100001 funcref)")],
    ["more than 8 tables", moduleOf("(table 1 funcref)".repeat(9))],
    ["exceptions that carry references", moduleOf("(tag (param externref))")],
    ["damaged", moduleOf("(func (global.set 0 (i32.const 1000)))")],
  ])("%s", (cause, bytes) => {
    expect(() => rewrite(bytes)).toThrow(cause);
  });

  test("a 64-bit memory", () => {
    expect(() => rewrite(moduleOf("", `(memory (export "memory") i64 1)`))).toThrow("girih does not run");
  });
});

describe("a damaged module is refused with a sentence, or rewritten into a valid one", () => {
  function check(bytes) {
    let rewritten: Uint8Array;
    try {
      rewritten = rewrite(bytes);
    } catch (error) {
      return void expect(error.message).toMatch(/^The (plugin|module).*\.$/);
    }
    expect(WebAssembly.validate(rewritten)).toBe(true);
  }

  test("wherever it is cut", () => {
    for (let length = 0; length < EVERY_FAMILY.length; length++) check(EVERY_FAMILY.subarray(0, length));
  });

  test("whichever bytes are changed", () => {
    const changes = fc.array(fc.tuple(fc.nat(EVERY_FAMILY.length - 1), fc.nat(255)), { minLength: 1, maxLength: 2 });
    const property = fc.property(changes, (changed) => {
      check(changed.reduce((bytes, [at, byte]) => bytes.with(at, byte), EVERY_FAMILY));
    });
    fc.assert(property, { seed: 7, numRuns: 5000 });
  });
});
