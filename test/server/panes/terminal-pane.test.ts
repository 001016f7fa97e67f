import { expect, test } from "bun:test";
import { MainLoop } from "../../../src/os/loop/loop.ts";
import type { BackendListener, PaneBackend } from "../../../src/server/panes/pane-backend.ts";
import { type PaneServices, TerminalPane } from "../../../src/server/panes/terminal-pane.ts";
import { Arena } from "../../../src/server/recovery/arena.ts";
import { PaneMemory } from "../../../src/server/recovery/pane-memory.ts";
import type { Pane } from "../../../src/session/state.ts";
import { readLines } from "../../../src/vt/text.ts";

const loop = new MainLoop(() => {});
const arena = new Arena(loop, { grew() {}, warn() {} });
const ASK_BACKGROUND = "\x1b]11;?\x1b\\";

const paneNamed = (id: string) => ({ id, uid: "uid", attributes: {}, program: { kind: "command", argv: [] } }) as Pane;

/** A session that notes what it is told, and whose client's terminal answers only when `answer` is called. */
function fakeSession() {
  const heard: string[] = [];
  const questions: (() => void)[] = [];
  const services = {
    loop,
    images: {},
    queries: { colors: new Map(), consult: (_asker, _text, done) => questions.push(done) > 0, forget() {} },
    screens: () => ({
      follow: () => heard.push("follow"),
      forget: () => heard.push("forget"),
      willPrint: (_pane, _stamp, bytes, length) => heard.push(`log ${Buffer.from(bytes.subarray(0, length))}`),
    }),
    mark: () => 0,
    nextMark: () => 1,
    cellPixels: () => undefined,
    signalHandlers: () => ({}),
    printed() {},
    inputDrained() {},
    rang: (pane) => heard.push(`bell ${pane.id}`),
    exited: (pane, status) => heard.push(`exit ${pane.id} ${status}`),
  } as PaneServices;
  return { services, heard, answer: () => questions.shift()!() };
}

function runningPane(services: PaneServices) {
  const start = { columns: 20, rows: 2, historyLimit: 0, memory: new PaneMemory(arena, "uid") };
  const terminal = new TerminalPane(paneNamed("terminal_1"), start, services);
  const program = { isRead: true, isClosed: false, input: "", listener: undefined as BackendListener };
  terminal.start((_size, listener) => {
    program.listener = listener;
    return {
      queued: 0,
      write: (bytes) => void Object.assign(program, { input: program.input + Buffer.from(bytes) }),
      setReading: (isRead) => void Object.assign(program, { isRead }),
      close: () => void Object.assign(program, { isClosed: true }),
    } as PaneBackend;
  });
  return {
    terminal,
    program,
    print: (text: string) => program.listener.data(Buffer.from(`${text}stale`), text.length),
    text: () => readLines(terminal.screen.terminal, 0, 1).join(),
    [Symbol.dispose]: () => terminal.close(),
  };
}

test("a tap sees each read with its offset, until it is removed", () => {
  using pane = runningPane(fakeSession().services);
  const seen: [number, string][] = [];
  pane.print("ab");
  const remove = pane.terminal.output.tap((bytes, length, offset) =>
    seen.push([offset, `${Buffer.from(bytes.subarray(0, length))}`]),
  );
  pane.print("cde");
  pane.print("f");
  remove();
  pane.print("g");
  expect(seen).toEqual([
    [2, "cde"],
    [5, "f"],
  ]);
  expect(pane.text()).toBe("abcdefg");
});

test("a program is read only while neither a tap nor the emulator is waiting", () => {
  const session = fakeSession();
  using pane = runningPane(session.services);
  const readOn = pane.terminal.output.stopReading();
  pane.print(`${ASK_BACKGROUND}later`);
  session.answer();
  expect([pane.text(), pane.program.isRead]).toEqual(["later", false]);
  pane.print(ASK_BACKGROUND);
  readOn();
  expect(pane.program.isRead).toBe(false);
  session.answer();
  expect(pane.program.isRead).toBe(true);
});

test("a pane that has moved keeps its text and its program, and tells only its new session", () => {
  const [first, second] = [fakeSession(), fakeSession()];
  using pane = runningPane(first.services);
  pane.print(`one ${ASK_BACKGROUND}two\x07`);
  pane.terminal.moveTo(paneNamed("terminal_7"), second.services);
  expect([pane.text(), pane.program.isRead, pane.program.isClosed]).toEqual(["one two", true, false]);

  pane.print("!");
  pane.terminal.write(Buffer.from("typed"));
  pane.program.listener.exited(3);
  expect(pane.program.input).toEndWith("typed");
  expect(first.heard).toEqual(["follow", `log one ${ASK_BACKGROUND}two\x07`, "forget"]);
  expect(second.heard).toEqual(["follow", "bell terminal_7", "log !", "exit terminal_7 3"]);
});
