import { expect, test } from "bun:test";
import { defaultConfig } from "../../../src/config/config.ts";
import { editorCommand } from "../../../src/server/panes/editor.ts";

test.each([
  ["nvim", ["nvim", "+7", "/f"]],
  ["/usr/bin/emacsclient -nw -a ''", ["/usr/bin/emacsclient", "-nw", "-a", "", "+7", "/f"]],
  ['vim -c "set nu"', ["vim", "-c", "set nu", "+7", "/f"]],
  ["/my\\ tools/hx", ["/my tools/hx", "/f:7"]],
  ["env A=1 code --wait", ["env", "A=1", "code", "--wait", "--goto", "/f:7"]],
  ["unknown $HOME;", ["unknown", "$HOME;", "/f"]],
])("the editor %s is told of the line in its own way", (EDITOR, expected) => {
  expect(editorCommand(defaultConfig(), { file: "/f", line: 7 }, { EDITOR }).argv).toEqual(expected);
});

test("the option comes before EDITOR, then VISUAL, then vi, and a blank one does not count", () => {
  const config = defaultConfig();
  const program = (env: Record<string, string>) => editorCommand(config, { file: "f" }, env).argv[0];
  expect([{ EDITOR: "e", VISUAL: "v" }, { EDITOR: " ", VISUAL: "v" }, {}].map((env) => program(env as never))).toEqual([
    "e",
    "v",
    "vi",
  ]);
  config.options.scrollback_editor = "o";
  expect(program({ EDITOR: "e" })).toBe("o");
});

test.each(["-R", "+!ls"])("a file named %s stays a file", (file) => {
  expect(editorCommand(defaultConfig(), { file }, {}).argv).toEqual(["vi", `./${file}`]);
});
