import { afterAll, expect, test } from "bun:test";
import { closeSync, fstatSync, lstatSync, mkdtempSync, openSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { glanceAt, inodeOf } from "../../src/os/inode.ts";
import { isPrivate } from "../../src/os/paths.ts";
import { unchangedRanges } from "../../src/os/shed.ts";
import { writeAll } from "../../src/os/write-all.ts";

const onLinux = test.if(process.platform === "linux");
const folder = mkdtempSync(`${tmpdir()}/girih-starting-`);
afterAll(() => rmSync(folder, { recursive: true }));

test("a descriptor's file is identified as node:fs does", () => {
  for (const path of [folder, "/dev/null"]) {
    const fd = openSync(path, "r");
    const { uid, mode, dev, ino } = fstatSync(fd);
    expect(inodeOf(fd)).toMatchObject({ uid, mode, dev, ino });
    closeSync(fd);
  }
});

onLinux("at a glance, a link to a private folder is not private, nor is what is absent", () => {
  symlinkSync(folder, `${folder}/link`);
  expect(glanceAt(`${folder}/link`)?.mode).toBe(lstatSync(`${folder}/link`).mode);
  const paths = [folder, `${folder}/link`, `${folder}/absent`];
  expect(paths.map((path) => isPrivate(glanceAt(path)))).toEqual([true, false, false]);
});

onLinux("output to a full disk fails with the reason", () => {
  const fd = openSync("/dev/full", "w");
  expect(() => writeAll(fd, "text")).toThrow("No space left");
  closeSync(fd);
});

test("only pages that can be read again from the executable are given back", () => {
  const mapping = (range, rights, path, changed) =>
    `${range} ${rights} 00000000 fe:00 7   ${path}\nSize: 8 kB\nAnonymous:   ${changed} kB\nVmFlags: rd\n`;
  const mappings = [
    mapping("1000-2000", "r-xp", "/my bin/girih", 0),
    mapping("2000-3000", "r--p", "/my bin/girih", 4),
    mapping("3000-4000", "rw-p", "/my bin/girih", 0),
    mapping("4000-5000", "r--p", "", 0),
    mapping("5000-6000", "r--p", "/lib/libc.so.6", 0),
  ];
  expect(unchangedRanges(mappings.join(""), "/my bin/girih")).toEqual([{ from: 0x1000n, to: 0x2000n }]);
});
