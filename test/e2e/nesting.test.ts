import { describe, expect, test } from "bun:test";
import { encodeNesting } from "../../src/protocol/nesting.ts";
import { crash, eventually, keeperPid, needs, type Screen, startSession } from "../support/index.ts";
import { SSHD, startMachines } from "../support/sshd.ts";

const QUESTION = "is running in this pane";
const ASCEND = "Ascend: <Ctrl o> <]>";
const SIZE = { columns: 120, rows: 30 };

const bottom = (screen: Screen) => screen.lines().at(-1)!;
const descended = (screen: Screen) => screen.waitFor(() => bottom(screen).includes(ASCEND));
const ascended = (screen: Screen) => screen.waitFor(() => bottom(screen).includes("LOCK"));
const handling = (choice: string) => ({ ...SIZE, config: `nested_session_handling "${choice}"` });

async function run(screen: Screen, command: string, expected: string) {
  screen.type(`${command}\r`);
  await screen.waitFor(expected);
}

const expectIn = (screen: Screen, name: string, tag = "in") =>
  run(screen, `echo ${tag}-$ZELLIJ_SESSION_NAME`, `${tag}-${name}`);

async function descend(screen: Screen, name = "inner", answer = "2") {
  await run(screen, `girih -s ${name}`, QUESTION);
  screen.press(answer);
  await screen.waitForGone(QUESTION);
}

type Mux = Awaited<ReturnType<typeof startSession>>;

async function terminals(mux: Mux, session: string) {
  const { stdout } = await mux.home.run(["-s", session, "action", "list-panes", "--json"]);
  return JSON.parse(stdout).filter((pane) => !pane.is_plugin);
}

const expectPanes = (mux: Mux, session: string, count: number) =>
  eventually(async () => (await terminals(mux, session)).length === count);

const expectFocus = (mux: Mux, session: string, id: number) =>
  eventually(async () => (await terminals(mux, session)).find((pane) => pane.is_focused).id === id);

async function serverOf(mux: Mux, session: string): Promise<number> {
  return JSON.parse((await mux.home.run(["ls", "--json"])).stdout).find(({ name }) => name === session).server_pid;
}

describe("a session in a pane", () => {
  test("gets every key and paste until the user ascends, and again on descending", async () => {
    await using mux = await startSession(SIZE);
    await descend(mux.screen);
    await descended(mux.screen);
    expect(mux.screen.cell(2, 0).dim).toBe(true);
    mux.paste("echo pasted-$ZELLIJ_SESSION_NAME");
    await run(mux.screen, "", "pasted-inner");
    mux.press("Alt n");
    await expectPanes(mux, "inner", 2);

    mux.press("Ctrl o", "]");
    await ascended(mux.screen);
    await mux.waitFor("Descend: <Ctrl o> <[>");
    expect(mux.screen.cell(2, 0).dim).toBe(false);
    mux.press("Ctrl o", "[");
    await descended(mux.screen);
    mux.press("Ctrl o", "d");
    await ascended(mux.screen);
    await mux.waitForGone("(inner)");
    await mux.waitForPrompt();
    await expectIn(mux.screen, "test");
    expect(mux.text()).not.toContain("26661");
    await expectPanes(mux, "test", 1);
  });

  test("is asked about by each client, and Esc leaves the keys with the host", async () => {
    await using mux = await startSession(SIZE);
    const other = await mux.attach(SIZE);
    await descend(mux.screen);
    await other.waitFor(QUESTION);
    other.press("Esc");
    await other.waitForGone(QUESTION);
    await descended(mux.screen);
    other.press("Alt n");
    await expectPanes(mux, "test", 2);
  });

  test("is left alone when the config says never", async () => {
    await using mux = await startSession(handling("never"));
    await run(mux.screen, "girih -s inner", "(inner)");
    await expectIn(mux.screen, "inner");
    mux.press("Alt n");
    await expectPanes(mux, "test", 2);
    expect(mux.screen.output).not.toContain("Nested");
  });

  test("zooms, and a click on the breadcrumb brings the host back", async () => {
    await using mux = await startSession(handling("fullscreen"));
    await mux.action("new-pane", "--no-focus");
    await run(mux.screen, "girih -s inner", "(test ▸ inner)");
    await mux.waitFor((screen) => screen.lines()[0]!.includes("(test ▸ inner)"));
    mux.screen.click(mux.screen.find("test ▸"));
    await mux.waitFor("(inner)");
    await descended(mux.screen);
    mux.press("Ctrl o", "f");
    await mux.waitFor("(test ▸ inner)");
    await mux.waitForGone("(test)");
    mux.press("Ctrl o", "d");
    await mux.waitFor("(test)");
    expect((await mux.tabs())[0]!.is_fullscreen_active).toBe(false);
  });

  test("is left by a click on the host's bar", async () => {
    await using mux = await startSession(handling("descend"));
    await run(mux.screen, "girih -s inner", ASCEND);
    mux.screen.click({ x: 100, y: 0 });
    await ascended(mux.screen);
    mux.press("Alt n");
    await expectPanes(mux, "test", 2);
  });

  test("passes the focus over its edge, and takes it at the near side", async () => {
    await using mux = await startSession({ columns: 200, rows: 30 });
    await mux.action("new-pane", "-d", "right");
    await mux.waitFor("│$");
    await descend(mux.screen);
    mux.press("Ctrl p", "r");
    await expectFocus(mux, "inner", 1);
    mux.press("Alt h", "Alt h");
    await expectFocus(mux, "test", 0);
    await ascended(mux.screen);
    await mux.home.run(["-s", "inner", "action", "focus-pane-id", "1"]);
    mux.press("Alt l");
    await descended(mux.screen);
    await expectFocus(mux, "inner", 0);
  });

  test("can hold a third", async () => {
    await using mux = await startSession(SIZE);
    await descend(mux.screen, "middle");
    await descend(mux.screen, "inner", "1");
    await mux.waitFor((screen) => screen.lines()[0]!.includes("(test ▸ middle ▸ inner)"));
    mux.press("Alt n");
    await expectPanes(mux, "inner", 2);
    mux.press("Ctrl o", "]");
    await mux.waitFor("Keys go to middle. Descend");
    await descended(mux.screen);
    mux.press("Ctrl o", "]");
    await ascended(mux.screen);
    await expectPanes(mux, "middle", 1);
  });

  test.if(needs(SSHD))("works across ssh, and a cut connection ascends", async () => {
    await using machines = await startMachines();
    const screen = machines.near.open(["-s", "near"], SIZE);
    await screen.waitForPrompt();
    await run(screen, "ssh -t far girih -s yonder", QUESTION);
    screen.press("1");
    await screen.waitFor("(near ▸ yonder)");
    await expectIn(screen, "yonder");
    machines.cable.cut();
    await screen.waitFor("girih (near)");
    await ascended(screen);
    expect(screen.text()).not.toContain("26661");
  });
});

describe("the keyboard is never trapped", () => {
  test("a guest that stops answering is left, and gets the keys back when it wakes", async () => {
    await using mux = await startSession(handling("descend"));
    // Another priority gives it a server of its own.
    await run(mux.screen, "nice girih -s inner", ASCEND);
    const pid = await serverOf(mux, "inner");
    process.kill(pid, "SIGSTOP");
    await ascended(mux.screen);
    process.kill(pid, "SIGCONT");
    await descended(mux.screen);
    await expectIn(mux.screen, "inner");
  });

  test.each([
    ["either server", "nice girih", 2],
    ["the server that they share", "girih", 1],
  ])("the choice outlasts a crash and an upgrade of %s", async (_, girih, keepers) => {
    await using mux = await startSession(SIZE);
    await keeperPid(mux);
    await run(mux.screen, `${girih} -s inner`, QUESTION);
    mux.press("2");
    await mux.waitForGone(QUESTION);
    await eventually(
      () => mux.home.processes().filter(({ command }) => command.endsWith("--keeper")).length === keepers,
    );
    const mishaps = [
      () => crash(mux),
      async () => {
        const pid = await serverOf(mux, "inner");
        process.kill(pid, "SIGKILL");
        await eventually(async () => ![pid, null].includes(await serverOf(mux, "inner")));
      },
      () => mux.home.run(["upgrade-session", "test"]),
      () => mux.home.run(["upgrade-session", "inner"]),
    ];
    for (const [index, mishap] of mishaps.entries()) {
      await mishap();
      await expectIn(mux.screen, "inner", `after${index}`);
      await descended(mux.screen);
      // A host spaces its welcomes out, and the guest refuses this until it has had one.
      const zoom = () => mux.home.run(["--session", "inner", "action", "toggle-host-fullscreen"]);
      await eventually(async () => (await zoom()).status === 0);
      await mux.waitFor("(test ▸ inner)");
      mux.press("Ctrl o", "f");
      await mux.waitFor("girih (inner)");
      await descended(mux.screen);
    }
    await expectPanes(mux, "test", 1);
  });

  const claim = encodeNesting({ type: "announce", name: "fake" }) + encodeNesting({ type: "pong" });

  test("a printed announcement takes no keys and types nothing into the shell", async () => {
    await using mux = await startSession({ ...handling("fullscreen"), files: { claim: claim.repeat(500) } });
    await run(mux.screen, "cat claim; echo done-$?", "done-0");
    await expectIn(mux.screen, "test");
    mux.press("Alt n");
    await expectPanes(mux, "test", 2);
    expect(mux.screen.output).not.toContain("Ascend");
    expect(mux.text()).not.toContain("26661");
  });

  test("a program that announces and does not answer gets one reply, with nothing of its own in it", async () => {
    const files = {
      claim: `\x1b[?1049h${claim.repeat(5)}`,
      fake: "#!/bin/sh\nstty raw -echo\ncat claim\nexec cat >got\n",
    };
    await using mux = await startSession({ ...handling("descend"), files });
    mux.type("./fake\r");
    const reply =
      encodeNesting({ type: "welcome", ancestry: ["test"], descendKeys: ["Ctrl o", "["] }) +
      encodeNesting({ type: "ping" });
    await eventually(() => mux.home.read("got") === reply);
    mux.press("Alt n");
    await expectPanes(mux, "test", 2);
    expect(mux.home.read("got")).toBe(reply);
  });
});

test("a terminal that would print the announcement is not sent it", async () => {
  await using mux = await startSession({ env: { TERM: "linux" } });
  expect(mux.screen.output).not.toContain("26661");
});
