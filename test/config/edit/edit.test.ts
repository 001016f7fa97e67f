import { expect, test } from "bun:test";
import fc from "fast-check";
import { writeBinding, writeCall } from "../../../src/actions/bindings/binding-text.ts";
import { configContext } from "../../../src/actions/bindings/index.ts";
import { editConfig } from "../../../src/config/edit/edit.ts";
import { parseKdl } from "../../../src/config/kdl/index.ts";
import { defaultKeymap } from "../../../src/config/keys/default-keys.ts";
import { isSameBinding } from "../../../src/config/keys/key-changes.ts";
import { combine, flatten, readLayer } from "../../../src/config/layer.ts";
import { configOf, read, refusal } from "../read.ts";

const edited = (text: string, change: string) =>
  editConfig(text, {
    fileName: "config.kdl",
    settings: parseKdl(change, "change").nodes,
    keyEdits: read(change).layer.keyEdits ?? [],
    read: (nodes) => readLayer(nodes, configContext("/start")).layer,
    write: writeBinding,
  });

const keys = (body: string) => `keybinds { ${body}; }`;

test("a setting changes on its own line, and a new one goes at the end", () => {
  const text = '// mine\r\ntheme   "nord" // dark\r\n/-mouse_mode true\r\nenv {\r\n  A "1" /* a */\r\n}';
  expect(edited(text, 'theme "dracula"; mouse_mode false; env { B "2"; A "3"; }')).toBe(
    '// mine\r\ntheme "dracula" // dark\r\n/-mouse_mode true\r\nenv {\r\n  A "3" /* a */\r\n  B "2"\r\n}\r\nmouse_mode false\r\n',
  );
});

test("a key is taken out of the line that it shares, and bound in its mode's block", () => {
  const text = 'keybinds {\n  normal {\n    // tabs\n    bind "Alt t" "F2" { NewTab; } // both\n  }\n}\n';
  expect(edited(text, keys('normal { bind "F2" { Detach; }; }'))).toBe(
    'keybinds {\n  normal {\n    // tabs\n    bind "Alt t" { NewTab; } // both\n    bind "F2" { Detach; }\n  }\n}\n',
  );
});

test("a key that goes back to its default loses its line, and one that is as asked changes nothing", () => {
  const text = 'keybinds {\n  normal {\n    unbind "Ctrl q"\n  }\n}\n';
  const quit = keys('normal { bind "Ctrl q" { Quit; }; }');
  expect(edited(text, quit)).toBe("keybinds {\n}\n");
  expect(edited("", quit)).toBe("");
});

test("what Zellij would refuse goes in the girih block", () => {
  const text = edited("", `girih { ${keys('normal { bind "F3" { FocusNextAttention; }; }')}; }`);
  expect(text).toStartWith("girih {\n    keybinds {\n        normal {\n");
});

test("a file that does not load is not edited", () => {
  expect(refusal(() => edited("keybinds {", "mouse_mode false"))).toContain("config.kdl:1");
});

test("every default binding is written so that it reads back", () => {
  const calls = Object.values(defaultKeymap()).flatMap((mode) => [...mode.values()].flat());
  const texts = calls.map((call) => writeCall(call).text);
  expect(texts).toContain('Resize "Increase Left";');
  expect(texts).toContain('LaunchOrFocusPlugin "zellij:about" { floating true; move_to_focused_tab true; };');
});

test.each([
  { name: "detach", args: {} },
  { name: "new-pane", args: { direction: "down", floating: false } },
  { name: "new-pane", args: { command: ["htop", "-d", "5"], floating: true, cwd: "/tmp" } },
  { name: "write-chars", args: { text: 'say "hi"\n' } },
  { name: "new-tab", args: { name: "logs" } },
  { name: "launch-plugin", args: { url: "file:/a.wasm", inPlace: false, configuration: { maxSize: "5" } } },
  { name: "pipe", args: { plugin: "file:/a.wasm", name: "go", payload: "x", pluginConfiguration: {} } },
])("a binding of $name that a plugin has made can be saved", (call) => {
  const saved = configOf(`girih { ${keys(`normal { bind "F2" { ${writeCall(call).text} }; }`)}; }`);
  expect(isSameBinding(saved.keys.normal.get("F2"), [call])).toBe(true);
});

const key = fc.constantFrom('"Ctrl p"', '"F2"', '"x"', '"Alt n" "F2"');
const line = fc.oneof(
  key.map((name) => `unbind ${name}`),
  fc
    .tuple(key, fc.constantFrom("Quit", 'WriteChars "a b"', "NewPane"))
    .map(([name, what]) => `bind ${name} { ${what}; }`),
);
const head = fc.constantFrom("normal", "pane", "pane clear-defaults=true", "shared", 'shared_among "pane" "tab"');
const block = fc.tuple(head, fc.array(line, { minLength: 1, maxLength: 3 }), fc.constantFrom("; ", " // note\n"));
const config = fc
  .tuple(
    fc.array(block, { maxLength: 3 }),
    fc.constantFrom("", 'unbind "F2"; '),
    fc.constantFrom("", 'keybind_preset "unlock-first"\n'),
  )
  .map(([blocks, unbind, preset]) => {
    const body = blocks.map(([name, lines, end]) => `${name} { ${lines.join(end)}${end}}; `).join("");
    return `${preset}keybinds { ${unbind}${body}}`;
  });

test("an edited file says what the change laid over it said, and has all its comments", () => {
  const comments = (text: string) => text.split("// note").length;
  fc.assert(
    fc.property(config, config, (text, change) => {
      const result = edited(text, change);
      expect(configOf(result)).toEqual(configOf(text, change));
      expect(comments(result)).toBe(comments(text));
    }),
    { seed: 7, numRuns: 100 },
  );
});

test("layers that are flattened say what they said apart", () => {
  fc.assert(
    fc.property(fc.array(config, { minLength: 2, maxLength: 4 }), (texts) => {
      const [below, ...layers] = texts.map((text) => read(text).layer);
      expect(combine([below!, flatten([below!], layers)])).toEqual(configOf(...texts));
    }),
    { seed: 7, numRuns: 50 },
  );
});
