import { expect, test } from "bun:test";
import fc from "fast-check";
import { UserError } from "../../../src/base/errors.ts";
import { inspectPanes } from "../../../src/session/view/describe.ts";
import { fakeSession } from "../support.ts";

const piece = fc.oneof(
  fc.constantFrom('"', "\\", "\\n", "\n", "'", "$HOME", "$$", "$", "~", "~/", " ", "{", "//", "/*", 'r#"', "\x1b[m"),
  fc.constantFrom("日本語", "עברית", "é", "👩‍👩‍👧", "\u202e", "\u2028", "\ufeff", "“", "#true"),
  fc.string({ unit: "binary", maxLength: 3 }).filter((text) => !text.includes("\0")),
);
const text = fc.array(piece, { maxLength: 4 }).map((pieces) => pieces.join(""));
const folder = text.map((name) => `/start/${name}`);
const program = fc.tuple(
  text.filter((name) => name !== "" && !name.startsWith("~")),
  fc.array(text, { maxLength: 3 }),
);
const command = program.map(([name, args]) => [name, ...args]);
const direction = fc.constantFrom("left", "right", "up", "down");
const extent = fc.oneof(
  fc.nat(130).map(String),
  fc.nat(100).map((percent) => `${percent}%`),
);
const yes = fc.constant(true);

const call = (name, required = {}, optional = {}) =>
  fc.record({ ...required, ...optional }, { requiredKeys: Object.keys(required) }).map((args) => ({ name, args }));
const ANY_PANE = { name: text, purpose: text, cwd: folder, borderless: fc.boolean(), noFocus: yes };
const PLAIN = `close-pane toggle-floating-panes toggle-pane-embed-or-floating toggle-pane-pinned toggle-fullscreen
  next-swap-layout previous-swap-layout break-pane break-pane-left focus-next-pane go-to-next-tab move-pane`;

const anyCall = fc.oneof(
  { weight: 6, arbitrary: fc.constantFrom(...PLAIN.split(/\s+/)).map((name) => ({ name, args: {} })) },
  { weight: 3, arbitrary: call("new-pane", {}, { ...ANY_PANE, direction, command }) },
  call("new-pane", { command }, { ...ANY_PANE, closeOnExit: yes, startSuspended: yes, inPlace: yes }),
  call("new-pane", { stacked: yes }, ANY_PANE),
  call(
    "new-pane",
    { floating: yes },
    { ...ANY_PANE, x: extent, y: extent, width: extent, height: extent, pinned: yes },
  ),
  call("edit", { file: folder }, ANY_PANE),
  call(
    "new-tab",
    {},
    { name: text, cwd: folder, purpose: text, noFocus: yes, initialPlugin: fc.constant("filepicker") },
  ),
  call("resize", { change: fc.constantFrom("increase", "decrease") }, { direction }),
  call("move-focus", { direction }),
  call("rename-pane", { name: text }),
  call("rename-tab", { name: text }),
  call("set-pane-purpose", { purpose: text }),
  call("set-pane-color", { paneId: fc.nat(5), bg: fc.constant("#102030") }),
);

function build(calls) {
  const mux = fakeSession();
  for (const { name, args } of calls) {
    if (name === "close-pane" && mux.session.tabs.length === 1) mux.act("new-tab", { noFocus: true });
    try {
      mux.act(name, args);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
    }
  }
  return mux;
}

/** What must come through a dump, found without the code that writes one. */
function essence({ session }) {
  const shown = inspectPanes(session).filter((pane) => pane.is_selectable && !pane.is_suppressed);
  return shown
    .map(({ id, is_plugin, is_floating, tab_position, tab_name, purpose, default_bg }) => {
      const { program, attributes, cwd } = session.panes[`${is_plugin ? "plugin" : "terminal"}_${id}`];
      const runs = [program.argv, program.file, program.url, is_plugin || cwd, attributes.name || undefined];
      return JSON.stringify([tab_position, tab_name, is_floating, purpose, default_bg, runs]);
    })
    .sort();
}

test("a session started from a dump gives the same dump, whatever was done and whatever the names hold", () => {
  const property = fc.property(fc.array(anyCall, { maxLength: 40, size: "max" }), (calls) => {
    const original = build(calls);
    const dump = original.act("dump-layout");
    const copy = fakeSession(dump);
    expect(copy.act("dump-layout")).toBe(dump);
    expect(essence(copy)).toEqual(essence(original));
  });
  fc.assert(property, { seed: 1, numRuns: 120 });
});

test("a dump states the common directory once, then the tabs, the template and the swap layouts", () => {
  const mux = fakeSession(`layout cwd="/srv" {
    tab name="code" split_direction="vertical" {
      pane cwd="app/web" size="30%" purpose="editor"
      pane cwd="app" command="make" focus=true { args "-j" "a b"; }
      floating_panes { pane cwd="app" x=3 y=4 width=20 height=10 pinned=true; }
    }
    swap_tiled_layout name="pile" { tab min_panes=2 { pane stacked=true { children; }; }; }
  }`);
  expect(mux.act("dump-layout")).toBe(`layout {
    cwd "/srv/app"
    tab name="code" focus=true {
        pane split_direction="vertical" {
            pane cwd="web" size="30%" purpose="editor"
            pane command="make" focus=true size="70%" {
                args "-j" "a b"
                start_suspended true
            }
        }
        floating_panes {
            pane focus=true x=3 y=4 width=20 height=10 pinned=true
        }
    }
    new_tab_template {
        pane cwd="/srv"
    }
    swap_tiled_layout name="pile" {
        tab min_panes=2 {
            pane stacked=true {
                children
            }
        }
    }
}
`);
});
