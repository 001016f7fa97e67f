import { expect, test } from "bun:test";
import { eventually, startSession } from "../support/index.ts";

const bound = (actions: string) => `keybinds { normal { bind "Alt t" { ${actions}; }; }; }\n`;

test.each([
  'Run "cat" "marker" { cwd "~/project"; }',
  'Run "cat" "marker" { cwd "$HOME/project"; floating true; }',
  'NewTab { layout "~/show.kdl"; cwd "~/project"; }',
])("the home folder is expanded in %s", async (action) => {
  const files = {
    "project/marker": "in the project\n",
    "show.kdl": 'layout { pane command="cat" { args "marker"; }; }',
  };
  await using mux = await startSession({ config: bound(action), files });
  mux.press("Alt t");
  await mux.waitFor("in the project");
});

test("with auto_layout off, a third pane splits the focused one and leaves the first alone", async () => {
  await using mux = await startSession({ columns: 160, rows: 12, config: "auto_layout false\n" });
  mux.press("Alt n", "Alt n");
  await eventually(async () => {
    const terminals = (await mux.panes()).filter((pane) => !pane.is_plugin);
    expect(terminals.map((pane) => pane.pane_columns)).toEqual([80, 40, 40]);
  });
});

test("the program of Run is expanded as in a layout, and its arguments are not", async () => {
  // biome-ignore lint/suspicious/noTemplateCurlyInString: the braces are for girih
  await using mux = await startSession({ config: bound('Run "${NO_SUCH_VARIABLE:-echo}" "said" "~" "$HOME"') });
  mux.press("Alt t");
  await mux.waitFor(/(?<!echo )said ~ \$HOME/);
});
