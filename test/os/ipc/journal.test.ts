import { expect, test } from "bun:test";
import { closeSync, fstatSync, ftruncateSync } from "node:fs";
import fc from "fast-check";
import { system } from "../../../src/os/ffi/system.ts";
import { Journal } from "../../../src/os/ipc/journal.ts";

function withFiles(use: (files: [number, number]) => void): void {
  const files: [number, number] = [system.createMemoryFile(), system.createMemoryFile()];
  use(files);
  files.forEach(closeSync);
}

test("the last value of each key is read back, through any number of compactions, in bounded room", () => {
  const puts = fc.array(fc.tuple(fc.constantFrom("a", "b", "ü"), fc.nat(300_000), fc.nat(255)), {
    maxLength: 40,
    size: "max",
  });
  const property = fc.property(puts, (series) =>
    withFiles((files) => {
      const journal = new Journal(files);
      const wanted = new Map<string, Buffer>();
      for (const [key, length, byte] of series) {
        journal.put(key, wanted.set(key, Buffer.alloc(length, byte)).get(key)!);
        journal.keepOnly(() => true);
      }
      const reopened = new Journal(files);
      for (const [key, value] of wanted) expect(reopened.get(key)!.equals(value)).toBe(true);
      expect(fstatSync(files[0]).size + fstatSync(files[1]).size).toBeLessThan(3_000_000);
    }),
  );
  fc.assert(property, { seed: 1, numRuns: 20 });
});

test("a record that was cut short leaves the one before it, and writing can go on", () => {
  for (let missing = 1; missing < 14; missing++) {
    withFiles((files) => {
      const journal = new Journal(files);
      journal.put("key", Buffer.from("old"));
      journal.put("key", Buffer.from("new"));
      ftruncateSync(files[0], fstatSync(files[0]).size - missing);
      const reopened = new Journal(files);
      expect(`${reopened.get("key")}`).toBe("old");
      reopened.put("key", Buffer.from("newer"));
      expect(`${new Journal(files).get("key")}`).toBe("newer");
    });
  }
});

test("records that are put together are all there or none, wherever the write is cut", () => {
  const files = [system.createMemoryFile(), system.createMemoryFile()] as const;
  const journal = new Journal(files);
  journal.put("a", Buffer.from("old"));
  const before = fstatSync(files[0]).size;
  journal.putAll(["a", "b"].map((key) => [key, Buffer.from("new")]));
  const values = (from: Journal) => ["a", "b"].map((key) => from.get(key)?.toString());

  expect([values(journal), values(new Journal(files))]).toEqual(Array(2).fill(["new", "new"]));
  for (let size = fstatSync(files[0]).size - 1; size >= before; size--) {
    ftruncateSync(files[0], size);
    expect(values(new Journal(files))).toEqual(["old", undefined]);
  }
});
