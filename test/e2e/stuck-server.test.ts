import { expect, test } from "bun:test";
import { EXECUTABLE, eventually, type Session, startHeadless } from "../support/index.ts";

const ATTACH = `was=$(stty -g); "$0" attach test; echo "status $?"; [ $was = $(stty -g) ] && echo restored; read _`;

async function stopServer(mux: Session): Promise<number> {
  const pid = await mux.serverPid();
  process.kill(pid, "SIGSTOP");
  return pid;
}

test("a stuck server is listed with its pid, and a wait for it keeps its timeout", async () => {
  await using mux = await startHeadless();
  const pid = await stopServer(mux);
  const [listed, waited] = await Promise.all([
    mux.serverPid(),
    mux.home.run(["wait", "-p", "0", "--exit", "--timeout=100ms"]),
  ]);
  process.kill(pid, "SIGCONT");
  expect(listed).toBe(pid);
  expect(waited).toMatchObject({ status: 124, stderr: expect.stringContaining("not answering") });
});

test.each([
  ["kill-session test", ["test"]],
  ["delete-session -f test", []],
])("%s ends a session whose server is stuck", async (words, left) => {
  await using mux = await startHeadless({ allowLoggedErrors: true });
  await stopServer(mux);
  expect((await mux.home.run(words.split(" "))).status).toBe(0);
  const listed = JSON.parse((await mux.home.run(["ls", "--json"])).stdout);
  expect(listed).toMatchObject(left.map((name) => ({ name, exited: true })));
  await eventually(() => mux.home.processes().length === 0);
});

test("a client that attaches to a stuck server says so and can leave, and the server leaves its terminal alone", async () => {
  await using mux = await startHeadless();
  const pid = await stopServer(mux);
  const screen = mux.home.open(["-c", ATTACH, EXECUTABLE], { program: "sh" });
  await screen.waitFor("No answer");
  screen.type("\x03");
  await screen.waitFor(/status 1\s+restored/);
  const { output } = screen;
  process.kill(pid, "SIGCONT");
  await mux.panes();
  screen.type("\r");
  await screen.exited;
  expect(screen.output.slice(output.length).trim()).toBe("");
});

// Keys that were relayed before the stall was noticed die with the server.
for (const [how, env, signals] of [
  ["reads the terminal itself", {}, ["SIGCONT", "SIGKILL"]],
  ["is relayed to", { GIRIH_RELAY: "1" }, ["SIGCONT"]],
] as const) {
  test(`a client can leave a stuck server that ${how}`, async () => {
    await using mux = await startHeadless();
    const screen = mux.home.open(["-c", ATTACH, EXECUTABLE], { program: "sh", env });
    await screen.waitForPrompt();
    const pid = await stopServer(mux);
    screen.type("x");
    await screen.waitFor("No answer");
    screen.type("\x1b[99;5u");
    await screen.waitFor(/status 1\s+restored/);
    process.kill(pid, "SIGCONT");
    expect(screen.modes.alternateScreen).toBe(false);
  });

  test.each([...signals])(`what is typed at a stuck server that ${how} arrives after %s`, async (signal) => {
    await using mux = await startHeadless({ allowLoggedErrors: true });
    const screen = await mux.attach({ env });
    await screen.waitForPrompt();
    const pid = await stopServer(mux);
    screen.type("echo $((6*");
    await screen.waitFor("No answer");
    process.kill(pid, signal);
    await screen.waitForGone("No answer");
    screen.type("7))x\r");
    await screen.waitFor("42x");
  });
}
