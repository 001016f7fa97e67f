import { expect, test } from "bun:test";
import { writeBinding } from "../../../src/actions/bindings/binding-text.ts";
import { checkArgs } from "../../../src/actions/core/arg.ts";
import { requireAction } from "../../../src/actions/registry.ts";
import { defaultKeymap } from "../../../src/config/keys/default-keys.ts";
import { loadLayout } from "../../../src/config/layouts/load.ts";
import { parseKey } from "../../../src/input/key.ts";
import { action } from "../../../src/plugins/api/action.ts";
import { checkJson } from "../../../src/plugins/api/check.ts";
import { RunCommandResult } from "../../../src/plugins/api/events/programs.ts";
import { keybindsOf } from "../../../src/plugins/api/keybinds.ts";
import { scriptDialect } from "../../../src/plugins/external/script-dialect.ts";
import { encodedAction, readAction, wireCall } from "../../../src/plugins/zellij/action.ts";
import { OPENING_FORMS } from "../../../src/plugins/zellij/action-opening.ts";
import { keybindsFor } from "../../../src/plugins/zellij/keys.ts";
import { wasmDialect } from "../../../src/plugins/zellij/wasm-dialect.ts";
import { decode, encode } from "../../../src/protocol/protobuf.ts";
import { message, only, uint } from "../../../src/protocol/shape.ts";

const newest = wasmDialect("0.45.0");
const sent = (version, name, payload) =>
  wasmDialect(version)
    .event(name, payload)
    ?.flatMap((piece) => [...piece]);

test("an unknown or damaged command is a fault", () => {
  expect(newest.readCommand(encode(only(1, uint), 999))).toEqual({ fault: "There is no command with the number 999." });
  expect(newest.readCommand(Uint8Array.of(10, 9)).fault).toContain("cut short");
});

test("a command with no payload field has the empty payload", () => {
  expect(newest.readCommand(encode(only(1, uint), 170))).toEqual({ name: "CopyToClipboard", payload: "" });
});

test("a refusal is answered only where the plugin waits for an answer", () => {
  expect(newest.refusal("CopyToClipboard", "No.")).toBeUndefined();
  expect([...newest.refusal("GetPaneInfo", "No.")]).toEqual([]);
  expect([...newest.refusal("GetPaneScrollback", "No")]).toEqual([18, 2, 78, 111]);
});

test("Ctrl, whose number is zero, is written", () => {
  expect(sent("0.45.0", "Key", parseKey("Ctrl a"))).toEqual([8, 3, 42, 4, 8, 0, 24, 97]);
});

test("a capital is sent as itself, and a character that would be cut to another is not sent", () => {
  expect(sent("0.45.0", "Key", parseKey("Shift a"))).toEqual([8, 3, 42, 2, 24, 65]);
  expect(sent("0.45.0", "Key", parseKey("ű"))).toBeUndefined();
});

test("an old plugin is sent only what it can read", () => {
  expect(sent("0.38.2", "Key", parseKey("Enter"))).toEqual([8, 3, 42, 2, 24, 10]);
  expect(sent("0.40.1", "Key", parseKey("Ctrl Alt a"))).toBeUndefined();
  expect(sent("0.41.2", "PastedText", "text")).toBeUndefined();
  const knowing = (mouseAction) =>
    ["0.41.2", "0.44.3", "0.45.0"].filter((version) => sent(version, "Mouse", { action: mouseAction, x: 1, y: 1 }));
  expect(knowing("hover")).toEqual(["0.44.3", "0.45.0"]);
  expect(knowing("wheel-left")).toEqual(["0.45.0"]);
  expect(knowing("leave")).toEqual([]);
});

test("one payload is encoded once", () => {
  const payload = [];
  expect(newest.event("TabUpdate", payload)).toBe(newest.event("TabUpdate", payload));
});

test("the default keys come through the wire as they are, less those that Zellij has no action for", () => {
  const keymap = defaultKeymap();
  const read = decode(
    only(38, only(1, keybindsFor(45))),
    Buffer.concat(newest.event("InitialKeybinds", keybindsOf(keymap))),
  );
  const lost = new Set();
  for (const { mode, bindings } of read) {
    for (const { key, actions } of bindings) expect(actions).toEqual(keymap[mode].get(key));
    for (const name of keymap[mode].keys()) if (!bindings.some(({ key }) => key === name)) lost.add(name);
  }
  expect([...lost]).toEqual(expect.arrayContaining(["Alt a", "Alt s", "r", "v"]));
  const zellijs = [...keymap.pane.values()].filter((actions) => !writeBinding(actions).own);
  expect(read.find(({ mode }) => mode === "pane").bindings).toHaveLength(zellijs.length);
});

test.each([
  ["write-chars", { text: "ls" }],
  ["close-pane", { paneId: "plugin_3" }],
  ["rename-pane", { paneId: "terminal_0", name: "é" }],
  ["show-floating-panes", { tabId: 0 }],
  ["new-pane", { floating: true, command: ["top", "-d1"], closeOnExit: true }],
  ["new-pane", { inPlace: true, paneId: "terminal_2" }],
  ["run", { command: ["make"], direction: "down", name: "build" }],
  ["edit", { file: "a.txt", lineNumber: 3, floating: true }],
  ["launch-or-focus-plugin", { url: "strider", configuration: { a: "b" }, moveToFocusedTab: true }],
])("%s %j comes through the wire, and its action takes it", (name, args) => {
  const call = readAction(encodedAction({ name, args }));
  expect(call).toEqual({ name, args });
  expect(() => checkArgs(requireAction(name).args, call.args)).not.toThrow();
});

const at = [8, 5, 16, 7];
const cell = { x: 7, y: 5 };
const event = (...fields) => [8, 86, 0x8a, 3, fields.length + 4, ...fields, 80, 5, 88, 7];

test.each([
  ["ScrollUpAt", [8, 17, 90, 6, 10, 4, ...at], "turn-wheel", { direction: "up", ...cell }],
  ["RightClick", [8, 51, 0xba, 1, 4, ...at], "use-mouse", { action: "press", button: "right", ...cell }],
  ["MiddleMouseRelease", [8, 56, 0xe2, 1, 4, ...at], "use-mouse", { action: "release", button: "middle", ...cell }],
  ["a drag with Alt", event(8, 2, 16, 1, 64, 1), "use-mouse", { action: "move", button: "left", alt: true, ...cell }],
  ["a hover", event(8, 2), "use-mouse", { action: "move", button: "none", ...cell }],
  ["the wheel", event(48, 1), "turn-wheel", { direction: "down", ...cell }],
])("%s is read as a use of the mouse, and given back as it came", (_, wire, name, args) => {
  const call = readAction(Uint8Array.from(wire));
  expect(call).toEqual({ name, args });
  expect(() => checkArgs(requireAction(name).args, call.args)).not.toThrow();
  expect([...wireCall.write(call)]).toEqual(wire);
});

test("a program's output is not copied while its event is encoded", () => {
  const result = { exitCode: 0, stdout: new Uint8Array(300).fill(7), stderr: new Uint8Array(), context: { a: "b" } };
  for (const dialect of [newest, scriptDialect()]) {
    expect(dialect.event("RunCommandResult", result).some(({ buffer }) => buffer === result.stdout.buffer)).toBe(true);
  }
  const whole = Buffer.concat(newest.event("RunCommandResult", result));
  expect(decode(only(14, RunCommandResult.payload), whole)).toEqual(result);
});

test("a layout inside an action becomes one that girih reads", () => {
  const { payload } = OPENING_FORMS.find((form) => form.action === "new-tab" && form.payload);
  const command = { program: "tail", args: ['a "b"'], holdsOnExit: true };
  const pane = (rest) => ({ split: "vertical", children: [], run: {}, ...rest });
  const tiled = pane({ children: [pane({ size: "30%", name: "log", run: { command } }), pane({ size: "9" })] });
  const tiledSwaps = [{ name: "wide", stages: [{ constraint: { kind: "max_panes", count: 3 }, layout: tiled }] }];
  const tab = { tiled, floating: [{ x: "10%", width: "20", run: {} }], tiledSwaps, focus: true };
  const wire = encode(message({ number: [1, uint], tab: payload }), { number: 38, tab });

  const call = readAction(wire);

  const [loaded] = loadLayout({ text: call.args.layoutString, cwd: "/" }).tabs;
  expect(JSON.stringify(loaded.tiled)).toContain(JSON.stringify(["tail", 'a "b"']));
  expect(loaded.floating).toHaveLength(1);
  expect([...wireCall.write(call)]).toEqual([...wire]);
});

test("a script may name any of girih's actions, with the arguments that it declares", () => {
  const call = { name: "set-pane-purpose", args: { purpose: "tests" } };
  expect(checkJson(action, call)).toEqual(call);
  expect(() => checkJson(action, { name: "new-pain" })).toThrow("no action named");
  expect(() => checkJson(action, { name: "go-to-tab", args: { index: "first" } })).toThrow("whole number");
  expect(() => checkJson(action, "new-pane")).toThrow("An action is written as");
});
