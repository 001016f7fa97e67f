import { afterAll, beforeAll, describe, expect, test } from "bun:test";
import { leavesOf } from "../../../src/layout/template.ts";
import { homeFolder } from "../../../src/storage/paths.ts";
import { panesOf, read, readBody, rectanglesOf, sketch } from "./support.ts";

const firstTab = (body) => sketch(readBody(body).tabs[0].tiled);
const floatingOf = (body) => readBody(body).tabs[0].floating;
const BARS = 'default_tab_template { pane name="bar" size=1; children; }';
const NEW = 'new_tab_template { pane name="new"; }';

describe("panes", () => {
  test.each([
    ["", "shell"],
    ["pane; pane", "rows(shell shell)"],
    ['pane split_direction="Vertical" { pane size="30%"; pane size="10"; }', "columns(shell:30% shell:10)"],
    ['pane { split_direction "vertical"; pane { size 5; name "a"; }; pane; }', "columns(a:5 shell)"],
    ["pane size=5 { pane { pane; }; }; pane", "rows(shell:5 shell)"],
    ["pane { pane size=5; }", "shell"],
    ["pane { pane size=5; }; pane size=1", "rows(shell shell:1)"],
    ["pane stacked=true { pane; pane expanded=true size=3; pane; }", "stack(shell shell! shell)"],
    ["pane stacked=true { pane focus=true; pane expanded=true; }", "stack(shell! shell)"],
    ['pane name="a" size=3 { children; }; pane', "rows(a:3 shell)"],
  ])("%p is %s", (body, tree) => expect(firstTab(body)).toBe(tree));

  test("a vertical split puts panes side by side", () => {
    const [tab] = readBody('pane split_direction="vertical" { pane size="33%"; pane size=10; pane; }').tabs;
    expect(rectanglesOf(tab)).toEqual(["terminal 0 0 36 40", "terminal 36 0 10 40", "terminal 46 0 74 40"]);
  });

  test("settings mean the same as properties and as children", () => {
    const settings = [
      ...['name="a"', 'purpose="logs"', "focus=true", "borderless=true", "exclude_from_sync=true", 'cwd="x"'],
      ...['default_fg="#00ff00"', 'default_bg="rgb:00/00/10"', 'command="top"', "close_on_exit=true"],
      "start_suspended=true",
    ];
    const expected = {
      program: { kind: "command", argv: ["top"], closeOnExit: true },
      attributes: {
        name: "a",
        purpose: "logs",
        borderless: true,
        exclude_from_sync: true,
        default_fg: "#00ff00",
        default_bg: "rgb:00/00/10",
      },
      cwd: "x",
      focus: true,
      suspended: true,
    };
    expect(panesOf(`pane ${settings.join(" ")}`)).toStrictEqual([expected]);
    expect(panesOf(`pane { ${settings.join(";").replaceAll("=", " ")}; }`)).toStrictEqual([expected]);
  });

  test("a plugin keeps its alias and configuration, and its cwd is the pane's", () => {
    const [pane] = panesOf('tab cwd="/a" { pane { plugin location="strider" { cwd "b"; depth 2; }; }; }');
    expect(pane.program).toEqual({ kind: "plugin", url: "strider", configuration: { cwd: "b", depth: "2" } });
    expect(pane.cwd).toBe("/a/b");
  });

  test("control characters are taken out of names and purposes", () => {
    const [tab] = readBody('tab name="a\\u{1b}b" { pane name="c\\nd" purpose="\\u{7}"; }').tabs;
    expect(tab.name).toBe("ab");
    expect(tab.tiled.pane.attributes).toStrictEqual({ name: "cd" });
  });

  test("floating panes have their geometry and attributes", () => {
    const [pane] = floatingOf('floating_panes { pane x=0 y="10%" pinned=true purpose="p" { width "40"; }; }');
    expect(pane.geometry).toStrictEqual({ x: { cells: 0 }, y: { percent: 10 }, width: { cells: 40 } });
    expect(pane.attributes).toEqual({ pinned: true, purpose: "p" });
  });
});

describe("paths", () => {
  beforeAll(() => {
    process.env.GIRIH_TEST_PLACE = "é té";
  });
  afterAll(() => {
    delete process.env.GIRIH_TEST_PLACE;
  });

  test("a pane's directory follows its tab's, and the layout's is kept apart", () => {
    const layout = read('layout cwd="top" { tab cwd="t" { pane; pane cwd="p" edit="f"; pane cwd="/abs"; }; }');
    const panes = leavesOf(layout.tabs[0].tiled);
    expect([layout.cwd, ...panes.map((pane) => pane.cwd)]).toEqual(["top", "t", "t/p", "/abs"]);
    expect(panes[1].program).toEqual({ kind: "edit", file: "f" });
  });

  test("a tab's directory reaches the panes of its template and its floating panes", () => {
    const [tab] = readBody(`${BARS}; tab cwd="/t" { floating_panes { pane cwd="f"; }; }`).tabs;
    expect([...leavesOf(tab.tiled), ...tab.floating].map((pane) => pane.cwd)).toEqual(["/t", "/t", "/t/f"]);
  });

  test.each([
    ["~", homeFolder()],
    ["~/a~", `${homeFolder()}/a~`],
    ["~other", "~other"],
    ["$GIRIH_TEST_PLACE/a", "é té/a"],
    [`\${GIRIH_TEST_PLACE}s`, "é tés"],
    [`\${GIRIH_TEST_UNSET:-b}`, "b"],
    ["$$a $", "$a $"],
  ])("%s is expanded in command, edit and cwd, but not in args", (written, path) => {
    const [command, edit] = panesOf(
      `pane command="${written}" { args "${written}"; }; pane edit="${written}" cwd="${written}"`,
    );
    expect([...command.program.argv, edit.program.file, edit.cwd]).toEqual([path, written, path, path]);
  });

  test("a plugin's file is expanded", () => {
    expect(firstTab('pane { plugin location="file:~/a.wasm"; }')).toBe(`file:${homeFolder()}/a.wasm`);
  });
});

describe("pane templates", () => {
  const BESIDE = 'pane_template name="t" split_direction="vertical" { pane name="side"; children; }';

  test.each([
    [`${BESIDE}; t`, "columns(side shell)"],
    [`${BESIDE}; t { pane; pane; }`, "columns(side rows(shell shell))"],
    [`${BESIDE}; t split_direction="vertical" { pane; pane; }`, "columns(side columns(shell shell))"],
    [`${BESIDE}; t stacked=true { pane expanded=true; pane; }`, "columns(side stack(shell! shell))"],
    [`${BESIDE}; t { t { pane name="in"; }; }`, "columns(side columns(side in))"],
    [`${BESIDE}; tab_template name="u" { t { children; }; }; u { pane name="in"; }`, "columns(side in)"],
    ['a; pane_template name="a" { b; b size=2; }; pane_template name="b" size=1', "rows(shell:1 shell:2)"],
    ['pane_template name="t" stacked=true { children; }; t { pane; pane; }', "stack(shell shell)"],
    ['pane_template name="t"; pane stacked=true { t expanded=true; t; }', "stack(shell! shell)"],
    ['pane_template name="purpose"; pane { purpose; purpose; }', "rows(shell shell)"],
  ])("%p is %s", (body, tree) => expect(firstTab(body)).toBe(tree));

  test("a use overrides what it states and keeps the rest", () => {
    const template = 'pane_template name="t" command="a" cwd="x" purpose="p" close_on_exit=true { args "1"; }';
    const uses = 't; t cwd="y" purpose="q" { args "2"; }; t command="b" purpose=""; t edit="f"';
    expect(panesOf(`${template}; ${uses}`)).toEqual([
      { program: { kind: "command", argv: ["a", "1"], closeOnExit: true }, attributes: { purpose: "p" }, cwd: "x" },
      { program: { kind: "command", argv: ["a", "2"], closeOnExit: true }, attributes: { purpose: "q" }, cwd: "y" },
      { program: { kind: "command", argv: ["b", "1"] }, attributes: {}, cwd: "x" },
      { program: { kind: "edit", file: "f" }, attributes: { purpose: "p" }, cwd: "x" },
    ]);
  });

  test("one without a shape makes either kind of pane", () => {
    const [tab] = readBody('pane_template name="t" command="a"; t; floating_panes { t x=1; }').tabs;
    expect(tab.floating).toEqual([{ ...tab.tiled.pane, geometry: { x: { cells: 1 } } }]);
  });

  test("a floating use overrides part of the geometry", () => {
    const [pane] = floatingOf('pane_template name="t" x=1 y=2 pinned=true; floating_panes { t y=3; }');
    expect(pane).toMatchObject({ geometry: { x: { cells: 1 }, y: { cells: 3 } }, attributes: { pinned: true } });
  });
});

describe("tabs", () => {
  test("have a name, a focus, a direction and hidden floating panes, through a template too", () => {
    const tab = 'tab name="b" focus=true hide_floating_panes=true split_direction="vertical" { pane; pane; }';
    for (const [template, tree] of [
      ["", "columns(shell shell)"],
      [BARS, "rows(bar:1 columns(shell shell))"],
    ]) {
      const [plain, named] = readBody(`${template}\ntab; ${tab}`).tabs;
      expect([plain.name, plain.focus, plain.hideFloating]).toEqual([undefined, undefined, undefined]);
      expect([named.name, named.focus, named.hideFloating, sketch(named.tiled)]).toEqual(["b", true, true, tree]);
    }
  });

  test("a layout without tabs describes its one tab", () => {
    const { tabs, newTab } = read(
      'layout name="a" split_direction="vertical" hide_floating_panes=true { pane; pane; }',
    );
    expect([tabs[0].name, tabs[0].hideFloating, sketch(tabs[0].tiled)]).toEqual(["a", true, "columns(shell shell)"]);
    expect(newTab.name).toBeUndefined();
  });

  test("a named template is not wrapped in the default one, and adds its floating panes", () => {
    const template = 'tab_template name="t" { pane { children; pane name="z"; }; floating_panes { pane name="f"; }; }';
    const [tab] = readBody(`${BARS}; ${template}; t { floating_panes { pane name="g"; }; }`).tabs;
    expect(sketch(tab.tiled)).toBe("rows(shell z)");
    expect(tab.floating.map((pane) => pane.attributes.name)).toEqual(["f", "g"]);
  });

  test.each([
    [`${BARS}; ${NEW}; tab`, "rows(bar:1 shell)", "new"],
    [`${BARS}; tab { pane name="a"; }`, "rows(bar:1 a)", "rows(bar:1 shell)"],
    ['tab { pane name="a"; }', "a", "shell"],
    [`${BARS}; ${NEW}; pane name="a"`, "a", "rows(bar:1 shell)"],
    [`${NEW}; pane name="a"`, "a", "new"],
    ['pane command="a"', "command", "command"],
    [`${BARS}; ${NEW}`, "new", "new"],
    [BARS, "rows(bar:1 shell)", "rows(bar:1 shell)"],
    [`${BARS}; floating_panes { pane; }`, "rows(bar:1 shell)", "rows(bar:1 shell)"],
  ])("%p starts with %s and later opens %s", (body, first, later) => {
    const { tabs, newTab } = readBody(body);
    expect([sketch(tabs[0].tiled), sketch(newTab.tiled)]).toEqual([first, later]);
  });
});

describe("swap layouts", () => {
  test("tiled entries keep their constraint and say where surplus panes go", () => {
    const [swap] = readBody(`${BARS}
      swap_tiled_layout name="s" {
        tab max_panes=3 { pane size="40%" split_direction="vertical" { children; }; pane; }
        tab min_panes=4 { pane stacked=true { children; }; }
        tab exact_panes=9 { pane { pane; children; }; }
        tab { pane stacked=true { pane; children; }; }
      }`).swaps.tiled;
    expect(swap.name).toBe("s");
    expect(swap.entries.map(({ constraint, layout }) => [constraint, sketch(layout)])).toEqual([
      [{ kind: "max", panes: 3 }, "rows(bar:1 rows(*columns:40% shell))"],
      [{ kind: "min", panes: 4 }, "rows(bar:1 *stack)"],
      [{ kind: "exact", panes: 9 }, "rows(bar:1 rows(shell *))"],
      [{ kind: "any" }, "rows(bar:1 stack(shell *))"],
    ]);
  });

  test("a floating entry is a block of panes or the use of a tab template", () => {
    const [swap] = readBody(`tab_template name="t" { floating_panes { pane x=2; }; }
      swap_floating_layout { floating_panes max_panes=1 { pane x=1; }; t; }`).swaps.floating;
    expect(swap.name).toBe("Layout #2");
    expect(swap.entries.map(({ layout }) => layout[0].geometry.x.cells)).toEqual([1, 2]);
  });
});

test("the other top-level nodes are handed on as config", () => {
  const { config } = read('session_name "a"\nlayout\nattach_to_session true');
  expect(config.map((node) => node.name)).toEqual(["session_name", "attach_to_session"]);
});

test.each([
  'pane args="x"',
  'pane "focus" plugin="x"',
  'pane default_fg="red"',
  'size 3; command "x"',
  'tab name=1 focus="yes"',
  "name 1; tab",
  "floating_panes; tab",
  "floating_panes { pane width=0.5 { anything; }; }",
  'pane_template name="t" { anything; }; t anything=1',
  'pane_template name="t" { pane; }; t borderless=true cwd="x"',
  "default_tab_template { children; children; }; tab anything=1 { pane; }",
  "swap_tiled_layout",
])("%p is let by, as in Zellij", (body) => {
  const [tab] = read(`layout anything=1 {\n${body}\n}`).tabs;
  expect(tab.tiled).toStrictEqual({ pane: { program: { kind: "shell" }, attributes: {} } });
});
