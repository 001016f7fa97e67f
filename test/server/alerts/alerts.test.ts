import { expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Alert } from "../../../src/protocol/alerts.ts";
import { crash, eventually, type Home, startHeadless, startSession } from "../../support/index.ts";
import { WebClient } from "../clients/visitor.ts";
import { act, ELSEWHERE, paneOf, report, startOther, TOAST } from "./fleet.ts";

const CONFIG = ".config/girih/config.kdl";
const LOGGING = { [CONFIG]: 'girih { notify_command "cat >>$HOME/told"; }' };

function runs(home: Home): (Alert & { summary: string; events: Alert[] })[] {
  const lines = existsSync(join(home.path, "told")) ? home.read("told").split("\n").slice(0, -1) : [];
  return lines.map((line) => JSON.parse(line));
}

function told(home: Home): string[] {
  return runs(home).flatMap(({ events }) => events.map((each) => `${each.session} ${each.pane_id} ${each.event}`));
}

function count(text: string, part: string): number {
  return text.split(part).length - 1;
}

test("another server's pane reaches each terminal in its protocol, the command once, and no watcher or visitor", async () => {
  await using mux = await startSession({ files: LOGGING, args: ["options", "--web-sharing", "on"] });
  const { home } = mux;
  const kitty = await mux.attach({ env: { KITTY_WINDOW_ID: "1" } });
  const vte = await mux.attach({ env: { VTE_VERSION: "7000" } });
  const watcher = home.open(["watch", "test"]);
  await watcher.waitFor(/\S/);
  const visitor = await WebClient.attach(mux);
  await startOther(home, "secret", ELSEWHERE);
  await act(home, "secret", "rename-pane", "-p", "0", "deploy");
  await act(home, "secret", "set-pane-state", "blocked", "--message", "$(touch pwned); ok?", "-p", "0");

  for (const screen of [mux.screen, kitty, vte])
    await screen.waitFor(/blocked +deploy: .*secret › Tab #1.*Alt a to go/s);
  expect(count(mux.screen.output, "\x1b]9;deploy is blocked: secret › Tab #1: $(touch pwned); ok?\x07")).toBe(1);
  expect(vte.output).toContain("\x1b]777;notify;deploy is blocked;secret › ");
  await eventually(() => expect(told(home)).toEqual(["secret terminal_0 blocked"]));
  expect(runs(home)[0]).toMatchObject({ summary: "deploy is blocked", state_message: "$(touch pwned); ok?" });
  expect(existsSync(join(home.path, "pwned"))).toBe(false);
  visitor.type("\x1ba");
  await eventually(() => visitor.drawn.includes("needs you"));
  expect(watcher.output + visitor.drawn).not.toMatch(/secret|deploy/);

  kitty.type(`\x1b]99;${/i=alert\.[\w-]+/.exec(kitty.output)![0]};\x1b\\`);
  await kitty.waitFor("deploy [blocked");
  await report(home, "secret", 0, "working");
  await mux.waitForGone(TOAST);
  expect(told(home)).toHaveLength(1);
});

test("a toast takes no keys, and a click or its key goes to its pane", async () => {
  await using mux = await startSession({ columns: 100 });
  const { home } = mux;
  await startOther(home, "other");
  await act(home, "other", "rename-pane", "-p", "0", "builder");
  await report(home, "other", 0, "working", "idle");
  await mux.waitFor(/done +builder/);
  mux.type("echo $((6*7))\n");
  await mux.waitFor((screen) => screen.text().includes("42") && screen.text().includes(TOAST));
  mux.screen.click(mux.screen.find("builder"));
  await mux.waitFor("builder [idle]");

  await mux.action("new-tab");
  await mux.action("rename-pane", "-p", "1", "asker");
  await act(home, "other", "new-tab");
  await act(home, "other", "go-to-tab", "1");
  await act(home, "other", "write-chars", "-p", "1", "printf '\\007'\n");
  await report(home, "test", 1, "blocked");
  await mux.waitFor(TOAST);
  mux.press("Alt a");
  await mux.waitFor("asker [blocked]");
  expect(mux.text()).not.toContain(TOAST);
});

test("of an alert and the pane's own notification, the terminal gets only the first", async () => {
  await using mux = await startSession({ columns: 100 });
  await mux.action("new-tab");
  const say = (text: string) => `printf '\\033]9;${text}\\007'`;
  const set = (state: string) => `girih action set-pane-state ${state}`;
  const script = [say("own-early"), set("blocked"), "read x", set("working"), set("idle"), "read x", say("own-late")];
  mux.home.write("agent.sh", [...script, say("own-again"), "read x"].join("\n"));
  await mux.action("write-chars", "-p", "0", "sh agent.sh\n");
  await mux.waitFor(/blocked .*to go there/s);
  await mux.action("write-chars", "-p", "0", "\n");
  await mux.waitFor(/ done .*to go there/s);
  await mux.action("write-chars", "-p", "0", "\n");
  await eventually(() => mux.screen.output.includes("own-again\x07"));
  const sent = mux.screen.output.split("\x1b]9;").slice(1);
  expect(sent.map((text) => /own-\w+|is \w+/.exec(text)?.[0])).toEqual(["own-early", "is done", "own-again"]);
});

test("options turn toasts and notifications off, and a private session tells no other", async () => {
  await using mux = await startSession({ files: LOGGING });
  const { home } = mux;
  const quiet = home.open(["attach", "test", "options", "--notify-toast", "false", "--notify-terminal", "false"]);
  await quiet.waitForPrompt();
  await startOther(home, "private", {}, "options", "--disable-session-metadata", "true");
  await report(home, "private", 0, "blocked");
  await eventually(() => told(home).length === 1);
  await startOther(home, "public");
  await report(home, "public", 0, "blocked");
  await mux.waitFor("public ›");
  mux.type("echo $((6*7))\n");
  await quiet.waitFor("42");
  expect(mux.screen.output).not.toContain("private");
  expect(quiet.output).not.toContain("public");
});

test("with nobody attached, a burst is merged and a crash repeats nothing", async () => {
  await using mux = await startHeadless({ files: LOGGING });
  const { home } = mux;
  for (let tab = 0; tab < 6; tab++) await mux.action("new-tab");
  const panes = [0, 1, 2, 3, 4, 5];
  await Promise.all(panes.map((pane) => report(home, "test", pane, "blocked")));
  await eventually(() => expect(told(home).sort()).toEqual(panes.map((pane) => `test terminal_${pane} blocked`)));
  expect(runs(home).length).toBeLessThan(panes.length);
  await crash(mux);
  await report(home, "test", 6, "working", "idle");
  await eventually(() => told(home).includes("test terminal_6 done"));
  expect(told(home)).toHaveLength(7);
});

test("a command that hangs holds nothing up, and one that fails is reported", async () => {
  const command =
    "cat >>$HOME/told; test -e $HOME/hung && no-such-notifier || { touch $HOME/hung; test $(wc -l <$HOME/told) = 1 && exec cat $HOME/fifo; }";
  await using mux = await startSession({ columns: 120, config: `girih { notify_command "${command}"; }` });
  const { home } = mux;
  await home.run([join(home.path, "fifo")], { program: "mkfifo" });
  await mux.action("new-tab");
  await report(home, "test", 0, "blocked");
  await eventually(() => existsSync(join(home.path, "hung")));
  await report(home, "test", 0, "working", "idle");
  await mux.waitFor(/notify_command exited with status 1: .*no-such-notifier/);
  expect((await paneOf(home, "test", 0)).done).toBe(true);
  await eventually(() => home.log().includes("notify_command exited"));
  await Bun.write(join(home.path, "fifo"), "go");
});
