import { expect, test } from "bun:test";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { eventually } from "../support/index.ts";
import { createTmux } from "../support/tmux.ts";

test("buffers are named, ordered and limited as in tmux", async () => {
  await using tmux = createTmux();
  await tmux.ok("new", "-d");
  const after = (...words: string[]) => tmux.ok(...words, ";", "lsb", "-F", "#{buffer_name}=#{buffer_sample}");
  await tmux.ok("setb", "a", ";", "setb", "b", ";", "setb", "-b", "n", "c");
  expect(await tmux.ok("showb")).toBe("b");
  expect(await after("setb", "-n", "z")).toBe("n=c\nz=b\nbuffer0=a");
  expect(await after("setb", "-ab", "z", "\n")).toBe("z=b\\n\nn=c\nbuffer0=a");
  expect(await after("set", "buffer-limit", "1", ";", "setb", "d")).toBe("buffer2=d\nz=b\\n\nn=c");
  expect(await after("deleteb")).toBe("z=b\\n\nn=c");
  expect(await tmux.error("showb")).toBe("no buffers");
  expect(await tmux.error("pasteb", "-b", "x")).toBe("no buffer x");
  expect(await tmux.error("deleteb", "-b", "x")).toBe("unknown buffer: x");
});

test("any bytes come back whole, whether the caller or the server reads the file", async () => {
  await using tmux = createTmux();
  const path = (name: string) => join(tmux.home.path, name);
  const bytes = Buffer.from(Array.from({ length: 100_000 }, (_, index) => (index * 7) % 256));
  writeFileSync(path("in"), bytes);
  await tmux.ok("new", "-d");
  await tmux.run(["loadb", "-", ";", "setb", "-n", "kept", ";", "saveb", "-b", "kept", "a"], { stdin: bytes });
  expect(readFileSync(path("a"))).toEqual(bytes);
  await tmux.ok("set-hook", "-g", "window-renamed", "loadb ~/in; saveb ~/b; saveb -a ~/b; wait -S done");
  await tmux.ok("renamew", "x", ";", "wait", "done");
  expect(readFileSync(path("b"))).toEqual(Buffer.concat([bytes, bytes]));
  expect(await tmux.error("loadb", "nothing")).toBe(`No such file or directory: ${path("nothing")}`);
});

test("a paste has the separator that is asked for, and brackets only if the program wants them", async () => {
  await using tmux = createTmux();
  await tmux.ok("new", "-d", "stty raw; printf '\\033[?2004hready'; cat >got");
  await eventually(async () => (await tmux.ok("capturep", "-p")).includes("ready"));
  await tmux.ok("setb", "a\nb");
  for (const flags of [[], ["-r"], ["-s", "--"], ["-pd"]]) await tmux.ok("pasteb", ...flags);
  await eventually(() => expect(tmux.home.read("got")).toBe("a\rba\nba--b\x1b[200~a\rb\x1b[201~"));
  expect(await tmux.ok("lsb")).toBe("");
});

test("a program's copy is taken only with set-clipboard on", async () => {
  await using tmux = createTmux();
  const copy = async (text: string) => {
    await tmux.ok("neww", `printf '\\033]52;c;${btoa(text)}\\007copied'; cat`);
    await eventually(async () => (await tmux.ok("capturep", "-p")).includes("copied"));
  };
  await tmux.ok("new", "-d", ";", "set-hook", "-g", "pane-set-clipboard", "set -gF @copier '#{hook_pane}'");
  await copy("one");
  await tmux.ok("set", "set-clipboard", "on");
  await copy("two");
  expect(await tmux.ok("lsb", ";", "show", "-gv", "@copier")).toBe('buffer0: 3 bytes: "two"\n%2');
});

test("girih refuses a file that is too large for a buffer", async () => {
  await using tmux = createTmux();
  await tmux.ok("new", "-d");
  expect(await tmux.error("loadb", "/dev/zero")).toBe("A paste buffer holds at most 4 MiB: /dev/zero");
});

test("set-buffer -w, and a program that may pass sequences through, reach the terminal's clipboard quietly", async () => {
  await using tmux = createTmux();
  await tmux.ok("new", "-d", ";", "set", "-g", "allow-passthrough", "on");
  const screen = tmux.open(["attach"]);
  await screen.waitFor("[0]");
  await tmux.ok("setb", "-w", "one");
  await eventually(() => screen.output.includes(`;${btoa("one")}`));
  await tmux.ok("neww", `printf '\\033Ptmux;\\033\\033]52;c;${btoa("two")}\\007\\033\\\\done'; cat`);
  await screen.waitFor("done");
  expect(screen.output).toContain(`;${btoa("two")}`);
  expect(screen.output).not.toContain("copied");
});

test("allow-passthrough lets only a wrapped copy past set-clipboard", async () => {
  await using tmux = createTmux();
  await tmux.ok("new", "-d", ";", "set", "-g", "allow-passthrough", "all");
  const plain = `\\033]52;c;${btoa("plain")}\\007`;
  const wrapped = `\\033Ptmux;\\033\\033]52;c;${btoa("wrapped")}\\033\\033\\\\\\033\\\\`;
  await tmux.ok("neww", `printf '${plain}${wrapped}${plain}\\033Ptmux;\\033\\033[m\\033\\\\${plain}done'; cat`);
  await eventually(async () => (await tmux.ok("capturep", "-p")).includes("done"));
  expect(await tmux.ok("lsb", "-F", "#{buffer_sample}")).toBe("wrapped");
});
