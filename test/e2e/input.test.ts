import { describe, expect, test } from "bun:test";
import { type AttachedSession, eventually, startSession } from "../support/index.ts";

/** Puts a raw-mode program in the pane. It records its input in the file `typed`, unless given another reader. */
async function record(session: AttachedSession, modes = "", reader = "cat >typed"): Promise<void> {
  session.type(`stty raw -echo; : >typed; printf '${modes}ready-%s' now; ${reader}\r`);
  await session.waitFor("ready-now");
}

const expectTyped = (session: AttachedSession, text: string) =>
  eventually(() => expect(session.home.read("typed")).toBe(text));

describe.each([
  ["direct", {}],
  ["relayed", { GIRIH_RELAY: "1" }],
])("from a %s terminal", (_, env) => {
  test.each([
    ["a mouse report", "\x1b[<35;9", ";4M", ""],
    ["a colour reply", "\x1b]11;rgb:00", "00/0000/0000\x1b\\", ""],
    ["a character", [0xe4, 0xb8], [0x96], "世"],
  ])("%s that arrives in halves is one event", async (_, first, second, text) => {
    await using session = await startSession({ env });
    await record(session);
    session.type(Buffer.concat([Buffer.from("<"), Buffer.from(first)]));
    await expectTyped(session, "<");
    // The slow link that is being played.
    await Bun.sleep(200);
    session.type(Buffer.concat([Buffer.from(second), Buffer.from(">\x1b")]));
    await expectTyped(session, `<${text}>\x1b`);
  });

  test("all of a large paste reaches a program that echoes it", async () => {
    await using session = await startSession({ env });
    await record(session, "", "tee typed");
    const text = Array.from({ length: 200_000 }, (_, index) => `${index}`.padStart(10, ".")).join("");
    session.paste(`${text}the-end`);
    await session.waitFor("the-end");
    await eventually(() => session.home.read("typed") === `${text}the-end`);
  });
});

test.each([
  ["on", String.raw`\033[?2004h`, "\x1b[200~one\r\x11two\r\x10x\x1b[201~!"],
  ["off", "", "one\r\x11two\r\x10x!"],
])("a paste fires no binding, and is marked as asked with bracketing %s", async (_, modes, expected) => {
  await using session = await startSession();
  await record(session, modes);
  session.paste("one\r\x11two\r\x10x");
  session.type("!");
  await expectTyped(session, expected);
});

test("pasted text cannot close its own bracket", async () => {
  await using session = await startSession();
  await record(session, String.raw`\033[?2004h`);
  await session.action("paste", "a\x1b[20\x1b[201~1~b");
  await eventually(() => session.home.read("typed").endsWith("b\x1b[201~"));
  expect(session.home.read("typed").split("\x1b[201~")).toHaveLength(2);
});

test("keys, clicks and focus reach a program in the form that it asked for", async () => {
  await using session = await startSession();
  await record(session, String.raw`\033[?1h\033[?1000;1006;1004h\033[H\033[2J`);
  const { x, y } = session.screen.find("ready-now");
  session.press("Up");
  session.screen.click({ x: x + 4, y: y + 2 });
  session.type("\x1b[O\x1b[I");
  await expectTyped(session, "\x1bOA\x1b[<0;5;3M\x1b[<0;5;3m\x1b[O\x1b[I");
});

test("a key whose ESC has come long before the rest reaches the program once, whole", async () => {
  await using session = await startSession();
  await record(session, String.raw`\033[?1h`);
  session.type("\x1b");
  await expectTyped(session, "\x1b");
  session.type("[A");
  await expectTyped(session, "\x1bOA");
});

test("a mode's letters are asked for as keys, so that they work in any alphabet", async () => {
  await using session = await startSession();
  session.type("\x1b[?5u\x1b[1079::112;5u");
  await eventually(() => expect(session.screen.output).toContain("\x1b[=29u"));
  session.type("\x1b[1090::110;;1090u");
  await eventually(() => expect(session.screen.output).toContain("\x1b[=5u"));
  expect((await session.panes()).filter((pane) => !pane.is_plugin)).toHaveLength(2);
});

test("input that a pane cannot take fails, and Enter still runs its command again", async () => {
  await using session = await startSession();
  const id = (await session.action("new-pane", "--", "sh", "-c", "echo ran >>runs")).trim();
  await eventually(async () => (await session.panes()).some((pane) => pane.exited));
  for (const words of ["write 97", "write-chars a", "paste a", "paste a --submit", "send-keys a Enter"]) {
    const { status, stderr } = await session.run(["action", ...words.split(" "), "--pane-id", id]);
    expect([status === 0, stderr]).toEqual([false, expect.stringContaining("has no program running")]);
  }
  expect((await session.run(["action", "paste", "\n", "--pane-id", id])).status).toBe(5);
  await session.action("send-keys", "Enter", "--pane-id", id);
  await eventually(() => session.home.read("runs") === "ran\nran\n");
  expect((await session.run(["action", "send-keys", "Super c", "--pane-id", "0"])).stderr).toContain(
    "Nothing was sent",
  );
});
