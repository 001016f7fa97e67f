import { describe, expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { builtinLayoutText, builtinSwapText } from "../../../src/config/layouts/builtin.ts";
import { defaultLayout } from "../../../src/config/layouts/default-layout.ts";
import { fetchLayout, isRemoteLayout, loadLayout } from "../../../src/config/layouts/load.ts";
import { leavesOf } from "../../../src/layout/template.ts";
import { folderWith, read, sketch } from "./support.ts";

const named = (name) => `layout { pane name="${name}"; }`;
const firstTab = (source) => sketch(loadLayout(source).tabs[0].tiled);

describe("finding a layout", () => {
  const files = {
    "layouts/default.kdl": named("mine"),
    "layouts/work.kdl": named("listed"),
    "work.kdl": named("here"),
    "work/notes": "",
    "mes étés/à b.kdl": named("accents"),
  };

  test.each([
    [{}, "mine"],
    [{ name: "work" }, "listed"],
    [{ name: "work.kdl" }, "here"],
    [{ name: "./work" }, "here"],
    [{ name: "mes étés/à b" }, "accents"],
    [{ name: "compact" }, "rows(shell compact-bar:1)"],
    [{ name: "work", text: named("text") }, "text"],
  ])("%j is %s", (source, tree) => {
    using folder = folderWith(files);
    expect(firstTab({ ...source, folder: "layouts", cwd: folder.path })).toBe(tree);
  });

  test("a missing one is refused with the nearest name or the path tried", () => {
    using folder = folderWith(files);
    const load = (name) => () => loadLayout({ name, folder: "layouts", cwd: folder.path });
    expect(load("wrok")).toThrow(expect.objectContaining({ hint: 'Did you mean "work"?' }));
    expect(load("constructor")).toThrow('no layout "constructor"');
    expect(load("gone.kdl")).toThrow(join(folder.path, "gone.kdl"));
  });
});

describe("files", () => {
  const clean = 'layout {\n    pane cwd="é è" command="a" {\n        args "b"\n    }\n}\n';

  test.each([
    ["CRLF", clean.replaceAll("\n", "\r\n")],
    ["a byte order mark", `\ufeff${clean}`],
    ["tabs", clean.replaceAll("    ", "\t")],
    ["no final newline", clean.trimEnd()],
    ["UTF-16", Buffer.from(`\ufeff${clean}`, "utf16le")],
  ])("%s makes no difference", (_, contents) => {
    using folder = folderWith({ "a.kdl": contents });
    expect(loadLayout({ name: "a.kdl", cwd: folder.path })).toEqual(read(clean));
  });

  test("a contents file is read from beside the layout, and a missing one is passed over", () => {
    const panes = ["text", "gone", "."].map((name) => `pane contents_file="${name}";`).join(" ");
    using folder = folderWith({ "in/a.kdl": `layout { ${panes} }`, "in/text": "\x1b[1mold" });
    const { tiled } = loadLayout({ name: "in/a.kdl", cwd: folder.path }).tabs[0];
    expect(leavesOf(tiled).map((pane) => pane.contents)).toEqual(["\x1b[1mold", undefined, undefined]);
  });

  test("a swap file adds its layouts, using its own templates and the main file's", () => {
    using folder = folderWith({
      "a.kdl": 'layout { pane_template name="p" size=1; swap_tiled_layout name="own" { tab; }; }',
      "a.swap.kdl": 'tab_template name="t" { p; children; }\nswap_tiled_layout name="beside" { t; }\nother 1',
    });
    const { tiled } = loadLayout({ name: "./a", cwd: folder.path }).swaps;
    expect(tiled.map(({ name, entries }) => `${name} ${sketch(entries[0].layout)}`)).toEqual([
      "own shell",
      "beside rows(shell:1 shell)",
    ]);
  });

  test.each(["layout", "pane", "default_tab_template"])("a swap file cannot have a bare %s", (word) => {
    using folder = folderWith({ "a.kdl": "layout", "a.swap.kdl": word });
    expect(() => loadLayout({ name: "a.kdl", cwd: folder.path })).toThrow("a.swap.kdl:1:1: A swap file cannot have");
  });
});

describe("built-in layouts", () => {
  test.each([
    ["default", "rows(tab-bar:1 shell status-bar:1)", 5],
    ["compact", "rows(shell compact-bar:1)", 4],
    ["classic", "rows(tab-bar:1 shell status-bar:2)", 5],
    ["strider", "rows(tab-bar:1 columns(strider:20% shell) status-bar:2)", 6],
    ["disable-status-bar", "rows(tab-bar:1 shell)", undefined],
    ["welcome", "welcome-screen", undefined],
  ])("%s is %s", (name, tree, panesWithThreeShells) => {
    const { tabs, swaps } = loadLayout({ name, cwd: "/" });
    expect(sketch(tabs[0].tiled)).toBe(tree);
    expect(swaps.tiled[0]?.entries[0].constraint.panes).toBe(panesWithThreeShells);
  });

  test("the welcome screen is not saved", () => {
    const [node] = loadLayout({ name: "welcome", cwd: "/" }).config;
    expect([node.name, node.args[0].value]).toEqual(["session_serialization", false]);
  });

  test("the printed default reads back as the typed one", () => {
    using folder = folderWith({ "a.kdl": builtinLayoutText("default"), "a.swap.kdl": builtinSwapText("default") });
    expect(loadLayout({ name: "a.kdl", cwd: folder.path })).toEqual(defaultLayout());
  });
});

describe("a remote layout", () => {
  async function fetchFrom(answer, seconds) {
    const server = Bun.serve({ hostname: "127.0.0.1", port: 0, fetch: answer });
    try {
      return await fetchLayout(`${server.url}a.kdl`, seconds);
    } finally {
      server.stop(true);
    }
  }

  test("is told by its scheme", () => {
    expect(["https://a/b", "http://a", "http", "./http://a"].map(isRemoteLayout)).toEqual([true, true, false, false]);
  });

  test("runs nothing until asked, reads no file, and brings no config", async () => {
    const panes = `pane command="a"; pane edit="b"; pane contents_file="${import.meta.path}";`;
    const text = `layout { ${panes} floating_panes { pane command="c"; }; }\nenv { A "b"; }`;
    const { tabs, newTab, config } = await fetchFrom(() => new Response(text));
    for (const tab of [tabs[0], newTab]) {
      const all = [...leavesOf(tab.tiled), ...tab.floating];
      expect(all.map((pane) => pane.suspended)).toEqual([true, true, undefined, true]);
      expect(all[2].contents).toBeUndefined();
    }
    expect(config).toBeUndefined();
  });

  test("is refused when it is missing, too large or too slow", async () => {
    await expect(fetchFrom(() => new Response("", { status: 404 }))).rejects.toThrow("status 404");
    await expect(fetchFrom(() => new Response(" ".repeat(2 ** 21)))).rejects.toThrow("larger than 1 MiB");
    await expect(fetchFrom(() => new Promise(() => {}), 0.05)).rejects.toThrow("took more than");
  });
});

test("the manual's examples are valid", () => {
  const manual = readFileSync(join(import.meta.dir, "../../../docs/layouts.md"), "utf8");
  const examples = [...manual.matchAll(/```kdl\n(.*?)```/gs)];
  expect(examples).not.toBeEmpty();
  for (const [, text] of examples) expect(read(text).tabs).not.toBeEmpty();
});
