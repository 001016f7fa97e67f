import { describe, expect, test } from "bun:test";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { configContext } from "../../src/actions/bindings/index.ts";
import { combine } from "../../src/config/layer.ts";
import { loadLayout } from "../../src/config/layouts/load.ts";
import { loadSaved } from "../../src/config/load.ts";
import { previewConfigChange } from "../../src/server/settings/config-saving.ts";
import { createHome, eventually, type Home, startSession } from "../support/index.ts";

function homeWith(files: Record<string, string>): Home {
  const home = createHome();
  for (const [name, text] of Object.entries(files)) home.write(name, text);
  return home;
}

const savedIn = ({ path }: Home) => loadSaved({ configFile: join(path, "config.kdl") }, configContext("/"));
const layoutIn = ({ path }: Home, name: string) => loadLayout({ name: join(path, name), cwd: "/" });

describe("include in a config", () => {
  test("overrides what stands before it, and is overridden by what follows", async () => {
    await using home = homeWith({
      "config.kdl": `scroll_buffer_size 1\ntheme "mine"\nenv { A "main"; B "main"; }\ninclude "parts/a.kdl"\ndefault_shell "main"`,
      "parts/a.kdl": `\ufeffscroll_buffer_size 2\r\ndefault_shell "a"\r\nenv { B "a"; }\r\ngirih { include "b.kdl"; }`,
      "parts/b.kdl": `keybinds { normal { bind "F2" { Detach; }; }; }
        themes { mine { frame_selected { base 4; emphasis_0 1; emphasis_1 2; emphasis_2 3; emphasis_3 5; }; }; }`,
    });
    const { layer, warnings } = savedIn(home);
    const config = combine([layer]);
    expect(warnings).toEqual([]);
    expect(config.options).toMatchObject({ scroll_buffer_size: 2, default_shell: "main" });
    expect(config.env).toEqual({ A: "main", B: "a" });
    expect(config.theme).toEqual(layer.themes!.mine!);
    expect(JSON.stringify(layer.keyEdits)).toContain("detach");
  });

  test("takes a pattern in the order of the names, and a file that may be absent", async () => {
    await using home = homeWith({
      "config.kdl": 'include "conf.d/*.kdl"\ninclude "local.kdl" "none/*" optional=true',
      "conf.d/2.kdl": "scroll_buffer_size 2",
      "conf.d/1.kdl": "scroll_buffer_size 1",
      "conf.d/.#3.kdl": "not { kdl",
    });
    expect(savedIn(home).layer.options).toEqual({ scroll_buffer_size: 2 });
  });

  test.each([
    ["\n\npane_frames 3", /a\.kdl:3:13: pane_frames takes true or false/],
    ['theme "x', /a\.kdl:1:7: /],
    ['\ninclude "none.kdl"', /a\.kdl:2:9: Cannot read .*none\.kdl/],
    [
      'include "link.kdl"',
      /a\.kdl:1:9: These files include each other in a cycle: .*config\.kdl > .*a\.kdl > .*link\.kdl/,
    ],
    ['include "a.kdl"', /a\.kdl:1:9: These files include each other in a cycle/],
    ['include "."', /a\.kdl:1:9: Cannot read .* it is a folder/],
    ['include "b.kdl" optinal=true', /"optinal" is not a property of include/],
    ["include", /include takes a path/],
  ])("places the error in %j in its own file", async (text, message) => {
    await using home = homeWith({ "config.kdl": 'include "a.kdl"', "a.kdl": text });
    symlinkSync("config.kdl", join(home.path, "link.kdl"));
    expect(() => savedIn(home)).toThrow(message);
  });

  test("refuses files that multiply", async () => {
    const level = (index: number) => [`${index}.kdl`, index < 12 ? `include ${`"${index + 1}.kdl" `.repeat(10)}` : ""];
    await using home = homeWith({
      "config.kdl": 'include "0.kdl"',
      ...Object.fromEntries([...Array(13).keys()].map(level)),
    });
    expect(() => savedIn(home)).toThrow("At most 500 files");
  });

  test("keeps a setting from being saved where it would have no effect", async () => {
    await using home = homeWith({ "config.kdl": 'theme "nord"\ninclude "a.kdl"', "a.kdl": 'theme "ao"' });
    const file = join(home.path, "config.kdl");
    const request = { file, source: { place: {}, cwd: "/", flags: {} }, saved: savedIn(home).layer };
    expect(() => previewConfigChange({ ...request, change: { text: 'theme "ansi"' } })).toThrow(
      "theme cannot be saved",
    );
  });

  test("is read again when an included file appears, is mended or changes", async () => {
    await using mux = await startSession({ columns: 200, config: "" });
    const binding = (name: string) => `keybinds { normal { bind "F2" { NewTab { name "${name}"; }; }; }; }`;
    const expectBound = (name: string) =>
      eventually(async () => {
        mux.press("F2");
        expect((await mux.tabs()).map((tab) => tab.name)).toContain(name);
      });
    mux.home.write(".config/girih/config.kdl", 'include "keys.kdl"');
    await mux.waitFor("Cannot read");
    mux.home.write(".config/girih/keys.kdl", binding("first"));
    await expectBound("first");
    mux.home.write(".config/girih/keys.kdl", binding("second"));
    await expectBound("second");
  });
});

describe("include in a layout", () => {
  test("gives what the text in its place would", async () => {
    const [template, panes] = [
      'pane_template name="top" command="htop"',
      'top\npane { plugin location="about" { include "x"; }; }',
    ];
    await using home = homeWith({
      "whole.kdl": `layout {\n${template}\ntab name="a" {\n${panes}\n}\n}`,
      "parted.kdl": 'layout {\ninclude "lib/templates.kdl"\ntab name="a" { include "lib/panes.kdl"; }\n}',
      "lib/templates.kdl": `layout {\n${template}\n}`,
      "lib/panes.kdl": panes,
    });
    expect(layoutIn(home, "parted.kdl")).toEqual(layoutIn(home, "whole.kdl"));
  });

  test("places errors, refuses cycles, and leaves a template of that name alone", async () => {
    await using home = homeWith({
      "wrong.kdl": 'layout { include "panes.kdl"; }',
      "panes.kdl": '\npane size="big"',
      "cycle.kdl": 'layout { tab { include "cycle.kdl"; }; }',
      "named.kdl": 'layout { pane_template name="include" command="top"; include; }',
    });
    expect(() => layoutIn(home, "wrong.kdl")).toThrow(/panes\.kdl:2:/);
    expect(() => layoutIn(home, "cycle.kdl")).toThrow("cycle:");
    expect(JSON.stringify(layoutIn(home, "named.kdl").tabs)).toContain('"top"');
  });
});
