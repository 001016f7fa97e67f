import { expect, test } from "bun:test";
import { existsSync, readdirSync, readFileSync, renameSync, truncateSync } from "node:fs";
import fc from "fast-check";
import { Confined, MAX_READ_BYTES } from "../../../src/plugins/sandbox/wasi/confined.ts";
import { holdFolder } from "../../../src/plugins/sandbox/wasi/reach.ts";
import { createMounts, outcome } from "../mounts.ts";

function confine() {
  const disk = createMounts();
  return { ...disk, files: new Confined(disk.mounts, disk.shared) };
}

function everyUse(files: Confined, path: string): string[] {
  files.write("/data/spare", "");
  const uses = [
    () => files.read(path),
    () => files.write(path, "changed"),
    () => files.list(path),
    () => files.stat(path),
    () => files.readLink(path),
    () => files.setTimes(path, true, 1, 1),
    () => files.makeFolder(path),
    () => files.rename(path, "/data/taken"),
    () => files.rename("/data/spare", path),
    () => files.remove(path),
  ];
  return [...new Set(uses.map(outcome))];
}

test("files are written, listed, moved and removed in each mount", () => {
  using disk = confine();
  const { files } = disk;
  for (const mount of ["/host", "/data", "/cache", "/tmp"]) {
    files.makeFolder(`${mount}/notes/`);
    files.write(`${mount}/notes/a`, "one");
    files.write(`${mount}/notes/a`, " two", true);
    files.rename(`${mount}/notes/a`, `${mount}/notes/../notes/b`);
    expect(files.list(`${mount}/notes`)).toEqual([{ name: "b", kind: "file" }]);
    expect(`${files.read(`${mount}/notes/b`)}`).toBe("one two");
    expect(outcome(() => files.remove(`${mount}/notes`))).toBe("ENOTEMPTY");
    files.remove(`${mount}/notes/b`);
    files.remove(`${mount}/notes`);
    expect(files.list(mount)).toEqual([]);
    expect(outcome(() => files.remove(mount))).toBe("EBUSY");
  }
});

test("no use of a path leaves its mount, by `..` or by a link in any place", () => {
  using disk = confine();
  disk.folder("host/a/b");
  disk.link("host/up", "..");
  disk.link("host/a/out", "../../outside");
  disk.link("host/a/b/absolute", disk.at("outside"));
  disk.link("host/chain", "a/out");
  disk.link("host/self", ".");
  disk.link("host/sibling", `${disk.mounts.host}-other`);
  const folders = ["../outside", "a/../../outside", "up/outside", "a/out", "a/b/absolute", "chain", "self/../outside"];
  for (const folder of [...folders, "sibling", "/data/..", "/host/../host", "/etc"]) {
    for (const name of ["secret", "new"]) expect(everyUse(disk.files, `${folder}/${name}`)).toEqual(["EPERM"]);
  }
  expect(readdirSync(disk.at("outside"))).toEqual(["secret"]);
});

test("a link that leads out can be removed, but not read or written through", () => {
  using disk = confine();
  disk.link("host/secret", "../outside/secret");
  disk.link("host/dangling", "../outside/new");
  expect(outcome(() => disk.files.read("secret"))).toBe("EPERM");
  expect(outcome(() => disk.files.write("dangling", "x"))).toBe("EPERM");
  disk.files.remove("secret");
  expect(readdirSync(disk.at("outside"))).toEqual(["secret"]);
});

test("links that stay inside are followed, but not in circles", () => {
  using disk = confine();
  disk.write("host/a/b/file", "inside");
  disk.link("host/relative", "a/b");
  disk.link("host/absolute", disk.at("host/a/b/file"));
  disk.link("host/circle", "circle");
  for (const path of ["relative/file", "relative/../b/file", "absolute"]) {
    expect(`${disk.files.read(path)}`).toBe("inside");
  }
  expect(outcome(() => disk.files.read("circle"))).toBe("ELOOP");
});

test("no mixture of names reads what is outside or hidden", () => {
  using disk = confine();
  disk.write("host/.config/girih/secret", "secret");
  disk.folder("host/a");
  disk.link("host/a/up", "..");
  disk.link("host/root", disk.mounts.host);
  const name = fc.constantFrom("..", ".", "", "a", "up", "root", "host", "outside", ".config", "girih");
  const isRefused = (names: string[]) => outcome(() => disk.files.read(`./${names.join("/")}/secret`)) !== "done";
  expect(fc.check(fc.property(fc.array(name, { maxLength: 6 }), isRefused), { seed: 1, numRuns: 2000 }).failed).toBe(
    false,
  );
});

test("what is hidden is not listed and cannot be used, by any name", () => {
  using disk = confine();
  disk.write("host/.config/girih/config.kdl", "mine");
  disk.write("host/.config/other");
  disk.link("host/alias", ".config/girih");
  for (const path of [".config/girih", ".config/GIRIH", ".config/girih/new", "alias/config.kdl", ".state/data"]) {
    expect(everyUse(disk.files, path)).toEqual(["EACCES"]);
  }
  expect(disk.files.list(".config")).toEqual([{ name: "other", kind: "file" }]);
  disk.files.change({ ...disk.mounts, host: disk.at("host/.config/girih") });
  expect(outcome(() => disk.files.read("config.kdl"))).toBe("EACCES");
});

test("a hidden path is not uncovered by moving its parent, nor made by moving a folder into place", () => {
  using disk = confine();
  disk.write("host/prepared/girih/config.kdl", "planted");
  disk.link("host/pointer", "prepared");
  for (const name of ["prepared", "pointer"]) expect(outcome(() => disk.files.rename(name, ".config"))).toBe("EACCES");
  disk.files.makeFolder(".config");
  expect(outcome(() => disk.files.makeFolder(".config/girih"))).toBe("EACCES");
  expect(outcome(() => disk.files.rename(".config", "moved"))).toBe("EACCES");
  expect(existsSync(disk.at("host/.config/girih"))).toBe(false);
});

test("a mount that has been replaced by a link is refused", () => {
  using disk = confine();
  renameSync(disk.mounts.host, disk.at("former"));
  disk.link("host", "outside");
  expect(outcome(() => disk.files.read("secret"))).toBe("EPERM");
});

test.if(process.platform === "linux")("a folder that is held stays the same when a link takes its place", () => {
  using disk = confine();
  disk.write("host/a/secret", "harmless");
  using held = holdFolder(disk.at("host/a"));
  renameSync(disk.at("host/a"), disk.at("host/b"));
  disk.link("host/a", "../outside");
  expect(readFileSync(`${held.path}/secret`, "utf8")).toBe("harmless");
  expect(outcome(() => holdFolder(disk.at("host/a")))).toBe("EPERM");
});

test("a FIFO is refused without waiting", () => {
  using disk = confine();
  Bun.spawnSync(["mkfifo", disk.at("host/fifo")]);
  expect(outcome(() => disk.files.read("fifo"))).toBe("ENOTSUP");
  expect(outcome(() => disk.files.write("fifo", "x"))).toBe("ENOTSUP");
  expect(outcome(() => disk.files.list("fifo"))).toBe("ENOTDIR");
});

test("bad paths and large files are refused under the plugin's own name for them", () => {
  using disk = confine();
  disk.write("host/large");
  truncateSync(disk.at("host/large"), MAX_READ_BYTES + 1);
  const paths = ["large", "large/", "large/x", "a\0b", "", "x/".repeat(3000), "/host"];
  const errors = ["EFBIG", "ENOTDIR", "ENOTDIR", "EINVAL", "ENOENT", "ENAMETOOLONG", "EISDIR"];
  expect(paths.map((path) => outcome(() => disk.files.read(path)))).toEqual(errors);
  expect(() => disk.files.stat("/data/absent")).toThrow('Cannot use "/data/absent": there is no such file or folder');
});

test("a lock that an ended thread still holds is taken over", () => {
  using disk = confine();
  disk.shared[0] = 7;
  expect(disk.files.list("/data")).toEqual([]);
  expect(disk.shared[0]).toBe(0);
});

test("a folder is not removed or moved by a path that ends in a dot, nor a file moved to a folder's name", () => {
  using disk = confine();
  const { files } = disk;
  disk.folder("host/a/b");
  disk.write("host/file");
  const uses = [
    () => files.remove("a/b/."),
    () => files.rename("a/b/../", "c"),
    () => files.rename("a/b", "a/b/."),
    () => files.rename("file", "new/"),
  ];
  expect(uses.map(outcome)).toEqual(["EINVAL", "EINVAL", "EINVAL", "ENOTDIR"]);
  expect([files.list("a"), files.stat("file").isFile()]).toEqual([[{ name: "b", kind: "folder" }], true]);
});

test("a backslash is part of a name, and leads nowhere", () => {
  using disk = confine();
  expect(outcome(() => disk.files.read("..\\outside\\secret"))).toBe("ENOENT");
  disk.files.makeFolder("..\\made");
  expect(readdirSync(disk.at("")).sort()).toEqual(["host", "outside"]);
});

test("a file that another program keeps saving over, or removing, can be opened all the while", async () => {
  using disk = confine();
  disk.write("host/saved", "text");
  const script = "for n in $(seq 150); do printf text > draft; mv draft saved; rm -f log; done; : > finished";
  const saver = Bun.spawn(["sh", "-c", script], { cwd: disk.mounts.host });
  const outcomes = new Set<string>();
  do {
    outcomes.add(outcome(() => disk.files.read("saved"))).add(outcome(() => disk.files.write("log", "line", true)));
  } while (!existsSync(disk.at("host/finished")));
  await saver.exited;
  expect([...outcomes]).toEqual(["done"]);
});
