import { expect, test } from "bun:test";
import { renameSync, rmSync } from "node:fs";
import type { FileRunner } from "../../../src/os/files/file-workers.ts";
import { runtimeWatches } from "../../../src/os/files/path-watches.ts";
import { HostView, MAX_SCANNED_ENTRIES } from "../../../src/plugins/host/files/host-view.ts";
import {
  type Changes,
  MAX_FOLDERS_IN_TREE,
  MAX_PATHS_IN_BATCH,
  TreeWatch,
} from "../../../src/plugins/host/files/tree-watch.ts";
import { eventually } from "../../support/eventually.ts";
import { createMounts } from "../mounts.ts";

type Disk = ReturnType<typeof createMounts>;

const inThisProcess: FileRunner = { run: async (_, job, ...args) => job(...args) };

function viewOf({ mounts }: Disk) {
  return new HostView({ isTrusted: false, mounts }, inThisProcess);
}

/** A watch whose batches end when the test looks for a change. */
async function watching(disk: Disk) {
  const [warnings, batches]: [string[], Changes[]] = [[], []];
  const timer = { isSet: false, run: () => {}, setIn: () => (timer.isSet = true), cancel: () => (timer.isSet = false) };
  const watch = new TreeWatch(
    viewOf(disk),
    { isShallow: false, tellsOfOpenings: false },
    {
      loop: { timer: (run) => Object.assign(timer, { run }), watch() {} },
      watches: runtimeWatches(inThisProcess),
      log: { warn: (text) => void warnings.push(text) },
      report: (error) => void warnings.push(String(error)),
    },
    { folders: 0 },
  );
  watch.listeners.add((changes) => batches.push(changes));
  await watch.ready;
  const seen = (kind: keyof Changes) => batches.flatMap((batch) => batch[kind].map(({ path }) => path));
  const sees = (kind: keyof Changes, path: string) =>
    eventually(() => {
      if (timer.isSet && !timer.cancel()) timer.run();
      return seen(kind).includes(path);
    });
  return { warnings, batches, seen, sees, [Symbol.dispose]: () => watch.close() };
}

test("a scan gives kinds and sizes, and leaves out what is hidden", async () => {
  using disk = createMounts();
  disk.write("host/file", "four");
  disk.link("host/out", "../outside");
  const view = viewOf(disk);
  const { entries } = await view.list("/host/");
  expect(await view.describe(entries.map(({ path }) => path).sort())).toEqual([
    { path: "/host/file", kind: "file", size: 4 },
    { path: "/host/out", kind: "link", size: 10 },
  ]);
  for (const path of ["/host/out", "/host/..", "/data", "/etc"]) await expect(view.list(path)).rejects.toThrow("EPERM");
  await expect(view.list("/host/.state")).rejects.toThrow("EACCES");
});

test("a scan of a very large folder says that it is partial", async () => {
  using disk = createMounts();
  for (let count = 0; count <= MAX_SCANNED_ENTRIES; count++) disk.write(`host/${count}`);
  const { entries, isPartial } = await viewOf(disk).list("/host");
  expect([entries.length, isPartial]).toEqual([MAX_SCANNED_ENTRIES, true]);
});

test("a watch follows folders that are made, moved and removed", async () => {
  using disk = createMounts();
  disk.write("host/old/file");
  using watch = await watching(disk);
  disk.write("host/old/file", "changed");
  await watch.sees("updated", "/host/old/file");
  expect(watch.seen("created")).toEqual([]);
  disk.write("host/new/deep/first");
  await watch.sees("created", "/host/new/deep/first");
  renameSync(disk.at("host/new"), disk.at("host/moved"));
  await watch.sees("deleted", "/host/new");
  await watch.sees("created", "/host/moved/deep/first");
  rmSync(disk.at("host/moved/deep/first"));
  await watch.sees("deleted", "/host/moved/deep/first");
  expect(watch.warnings).toEqual([]);
});

test("a watch tells nothing of what is hidden or behind a link", async () => {
  using disk = createMounts();
  disk.link("host/out", "../outside");
  disk.folder("host/.config");
  using watch = await watching(disk);
  for (const path of ["outside/new", "host/.state/token", "host/.config/girih/config.kdl", "host/last"])
    disk.write(path);
  await watch.sees("created", "/host/last");
  expect(new Set([...watch.seen("created"), ...watch.seen("updated")])).toEqual(new Set(["/host/last"]));
});

test("a huge tree has a limited number of watches, and the user's own folders come first", async () => {
  using disk = createMounts();
  for (let count = 0; count < MAX_FOLDERS_IN_TREE + 10; count++) disk.folder(`host/node_modules/${count}`);
  disk.folder("host/src/a/b/c");
  using watch = await watching(disk);
  expect(watch.warnings).toEqual([expect.stringContaining(`nearest ${MAX_FOLDERS_IN_TREE} folders`)]);
  disk.write("host/src/a/b/c/file");
  await watch.sees("created", "/host/src/a/b/c/file");
});

test("a flood of changes is told as a change of their folder", async () => {
  using disk = createMounts();
  using watch = await watching(disk);
  for (let count = 0; count < MAX_PATHS_IN_BATCH * 2; count++) disk.write(`host/new/${count}`);
  await watch.sees("updated", "/host/new");
  for (const { created } of watch.batches) expect(created.length).toBeLessThanOrEqual(MAX_PATHS_IN_BATCH);
});
