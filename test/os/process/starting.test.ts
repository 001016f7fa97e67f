import { afterAll, expect, test } from "bun:test";
import { closeSync, fstatSync, lstatSync, mkdtempSync, openSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { inodeOf, quickStat } from "../../../src/os/files/inode.ts";
import { writeAll } from "../../../src/os/ipc/write-all.ts";
import { isPrivate } from "../../../src/storage/paths.ts";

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
  expect(quickStat(`${folder}/link`)?.mode).toBe(lstatSync(`${folder}/link`).mode);
  const paths = [folder, `${folder}/link`, `${folder}/absent`];
  expect(paths.map((path) => isPrivate(quickStat(path)))).toEqual([true, false, false]);
});

onLinux("output to a full disk fails with the reason", () => {
  const fd = openSync("/dev/full", "w");
  expect(() => writeAll(fd, "text")).toThrow("No space left");
  closeSync(fd);
});
