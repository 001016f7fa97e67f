import { describe, expect, test } from "bun:test";
import { rmSync } from "node:fs";
import { crc32 } from "node:zlib";
import { crash, eventually, killOutright, type Session, startHeadless } from "../support/index.ts";
import { STAND_IN_FILES, standInLog, standInPath } from "../support/stand-in-agent.ts";

const SAVE = ".local/state/girih/sessions/test/session-layout.kdl";
const BASHRC = "PS1='$ '; alias helper='~/bin/standin --lag 1'\n";
const RECORD = 'record file="~/.standin/running/{pid}.json" id="id"';
const TRANSCRIPTS = 'transcripts files="~/.standin/conversations/{id}.jsonl" role="role" text="text" time="time"';

function declaration(sources: string): string {
  return String.raw`agent "standin" {
    rule state="blocked" screen=r"^\(y/n, Enter for yes\)$" lines=1
    rule state="working" screen="^standin is working$" lines=1
    rule state="idle" screen="^standin is ready$" lines=1
    resume {
      args "--resume" "{id}"
      switches "--inline"
      values "--lag"
      names "--resume"
      once "--exit"
      clears "/new"
      leaves "/open"
      ${sources}
    }
  }`;
}

function start(sources = TRANSCRIPTS, config?: string): Promise<Session> {
  const files = { ...STAND_IN_FILES, ".config/girih/agents.kdl": declaration(sources), ".bashrc": BASHRC };
  return startHeadless({ files, config, columns: 240, rows: 60 });
}

const textOf = (mux: Session, pane: string) => mux.action("dump-screen", "--full", "--pane-id", pane);
const shows = (mux: Session, pane: string, text: string) =>
  eventually(async () => expect(await textOf(mux, pane)).toContain(text));
const enter = (mux: Session, pane: string, line: string) => mux.action("write-chars", "--pane-id", pane, `${line}\r`);
const prompts = (mux: Session) => standInLog(mux.home).flatMap(({ prompt }) => prompt ?? []);
const starts = (mux: Session) => standInLog(mux.home).filter(({ started }) => started);
const isSaved = (mux: Session, id: string) => eventually(() => mux.home.read(SAVE).includes(`"id":"${id}"`));
const idle = (mux: Session, pane: string) => mux.action("wait", "--pane-id", pane, "--state", "idle");

/** Opens a pane whose command is the stand-in, and gives its conversation's id. */
async function open(mux: Session, ...args: string[]): Promise<string> {
  const pane = (await mux.action("new-pane", "--", standInPath(mux.home), ...args)).trim();
  await shows(mux, pane, "standin is ready");
  await idle(mux, pane);
  return starts(mux).at(-1)!.id;
}

async function type(mux: Session, line: string): Promise<string> {
  await shows(mux, "0", "$");
  await enter(mux, "0", line);
  await shows(mux, "0", "standin is ready");
  await idle(mux, "0");
  return starts(mux).at(-1)!.id;
}

async function prompt(mux: Session, pane: string, text: string, count: number): Promise<void> {
  await shows(mux, pane, "standin is ready");
  await enter(mux, pane, text);
  await shows(mux, pane, `FINISHED prompts=${count}`);
}

/** Kills the server, its keeper and every program, with no last save. */
async function powerOff(mux: Session): Promise<void> {
  await killOutright(mux);
  await eventually(() => {
    const left = mux.home.processes();
    for (const { pid } of left) process.kill(pid, "SIGKILL");
    return left.length === 0;
  });
}

async function attach({ home }: Session, ...flags: string[]): Promise<void> {
  expect(await home.run(["attach", "-b", "test", "--size", "240x60", ...flags])).toMatchObject({
    status: 0,
    stderr: "",
  });
}

async function restart(mux: Session, ...flags: string[]): Promise<void> {
  await mux.action("save-session");
  await powerOff(mux);
  await attach(mux, ...flags);
}

describe.each([
  ["its transcripts", TRANSCRIPTS],
  ["its process's record", RECORD],
])("an agent that is known by %s", (_, sources) => {
  test("comes back in its own pane, with three in one directory, and again after that", async () => {
    await using mux = await start(sources);
    const ids = [await type(mux, "bin/standin --lag 1 'first words'"), await open(mux, "other words"), await open(mux)];
    await prompt(mux, "2", "the same", 1);
    await prompt(mux, "1", "the same", 2);
    for (const id of ids) await isSaved(mux, id);
    for (const round of [1, 2]) {
      await powerOff(mux);
      await attach(mux, ...(round === 1 ? [] : ["-f"]));
      for (const [pane, before] of [1, 2, 1].entries()) {
        await prompt(mux, `${pane}`, "go on", before + round);
        expect(standInLog(mux.home).at(-1)).toEqual({ id: ids[pane]!, prompt: "go on" });
      }
      await mux.action("save-session");
    }
    expect(prompts(mux).filter((text) => text.endsWith("words"))).toEqual(["first words", "other words"]);
    expect(starts(mux).findLast(({ id }) => id === ids[0])!.started).toEqual(["--resume", ids[0]!, "--lag", "1"]);
  });

  test("is followed into a new conversation, and through a crash of the server", async () => {
    await using mux = await start(sources);
    await open(mux, "old words");
    await prompt(mux, "1", "more", 2);
    await enter(mux, "1", "/new");
    await prompt(mux, "1", "new words", 1);
    const { id } = standInLog(mux.home).at(-1)!;
    await isSaved(mux, id);
    await crash(mux);
    await restart(mux);
    await prompt(mux, "1", "go on", 2);
    expect(standInLog(mux.home).at(-1)!.id).toBe(id);
  });

  test("leaves a shell and a message if its conversation has gone", async () => {
    await using mux = await start(sources);
    const id = await open(mux, "first words");
    await isSaved(mux, id);
    await powerOff(mux);
    rmSync(`${mux.home.path}/.standin/conversations/${id}.jsonl`);
    await attach(mux, "-f");
    await shows(mux, "1", "Cannot resume");
    await enter(mux, "1", "echo shell-$((1+1))");
    await shows(mux, "1", "shell-2");
    expect(prompts(mux)).toEqual(["first words"]);
  });
});

test("a conversation that is chosen in the agent replaces the one that was on show meanwhile", async () => {
  await using mux = await start();
  const first = await open(mux, "the first of the two tasks");
  await enter(mux, "1", "/new");
  await prompt(mux, "1", "the second of the two tasks", 1);
  await prompt(mux, "1", "more", 2);
  await enter(mux, "1", `/open ${first}`);
  await shows(mux, "1", "Open it?");
  await mux.action("save-session");
  await enter(mux, "1", "");
  await isSaved(mux, first);
});

test("a hook's report gives the id", async () => {
  await using mux = await start("");
  const id = await open(mux, "first words");
  await mux.action("agent-report-conversation", "--pane-id", "1", "--id", id);
  await restart(mux);
  await prompt(mux, "1", "go on", 2);
  const report = (...args: string[]) => mux.run(["action", "agent-report-conversation", ...args]);
  expect(await report("--pane-id", "1", "--id=--yolo")).toMatchObject({ status: 2 });
  expect((await report("--pane-id", "0", "--id", id)).stderr).toContain("not running an agent");
});

test("when the conversation is not certain, a shell says so, and nothing runs even with -f", async () => {
  await using mux = await start("");
  await open(mux, "first words");
  await restart(mux, "-f");
  await shows(mux, "1", "It is not certain which conversation");
  await enter(mux, "1", "echo shell-$((1+1))");
  await shows(mux, "1", "shell-2");
  expect(starts(mux)).toHaveLength(1);
});

test("an agent that had not been prompted starts anew", async () => {
  await using mux = await start();
  await open(mux, "--inline");
  await restart(mux);
  await shows(mux, "1", "standin is ready");
  expect(starts(mux).map(({ started }) => started)).toEqual([["--inline"], ["--inline"]]);
});

test("an agent that was quit stays so", async () => {
  await using mux = await start();
  await type(mux, "bin/standin 'first words'");
  await open(mux, "other words");
  for (const pane of ["0", "1"]) await mux.action("send-keys", "--pane-id", pane, "Ctrl c");
  await mux.action("wait", "--pane-id", "1", "--state", "exited");
  await eventually(async () => expect(await textOf(mux, "0")).toMatch(/\$\s*$/));
  await enter(mux, "0", "sleep 1000");
  await eventually(async () => expect(await mux.action("dump-layout")).toContain("sleep"));
  await restart(mux);
  await shows(mux, "0", "sleep 1000");
  await shows(mux, "1", "Waiting to run");
  await mux.action("send-keys", "--pane-id", "1", "Enter");
  await prompt(mux, "1", "go on", 2);
  await restart(mux);
  await prompt(mux, "1", "and on", 3);
});

test("agents that a shutdown ends before the server, in mid-turn, are resumed", async () => {
  await using mux = await start();
  const ids = [await type(mux, "bin/standin"), await open(mux)];
  for (const pane of ["0", "1"]) await enter(mux, pane, `HOLD ${pane}`);
  for (const id of ids) await isSaved(mux, id);
  const server = await mux.serverPid();
  for (const { pid, command } of mux.home.processes())
    if (command.includes("bin/standin")) process.kill(pid, "SIGTERM");
  await mux.action("wait", "--pane-id", "1", "--state", "exited");
  await shows(mux, "0", "Terminated");
  process.kill(server, "SIGTERM");
  await eventually(() => mux.home.processes().length === 0);
  await attach(mux);
  for (const pane of ["0", "1"]) await prompt(mux, pane, "go on", 2);
});

test("an alias is typed again, with the id in place of its prompt", async () => {
  await using mux = await start(TRANSCRIPTS, 'default_shell "bash"');
  const id = await type(mux, "helper 'first words'");
  await mux.action("save-session");
  await powerOff(mux);
  await attach(mux);
  await prompt(mux, "0", "go on", 2);
  expect(starts(mux).at(-1)!.started).toEqual(["--lag", "1", "--resume", id]);
});

test("a script that is given the agent's name waits for Enter, since it may have a prompt of its own", async () => {
  await using mux = await start(TRANSCRIPTS);
  mux.home.write("ask", 'exec "$1" "first words"');
  const id = await type(mux, "sh ask bin/standin");
  await restart(mux);
  await shows(mux, "0", `$ sh ask bin/standin --resume ${id}`);
  await shows(mux, "0", "This waits for Enter, because sh may not");
  expect(starts(mux)).toHaveLength(1);
});

test("with resume_agents false it waits for Enter, through any number of restarts", async () => {
  await using mux = await start(TRANSCRIPTS, "resume_agents false");
  const id = await type(mux, "bin/standin 'first words'");
  for (const _ of [1, 2]) {
    await restart(mux);
    await shows(mux, "0", `$ bin/standin --resume ${id}`);
  }
  expect(starts(mux)).toHaveLength(1);
  await enter(mux, "0", "");
  await prompt(mux, "0", "go on", 2);
});

test("a command that answers one prompt is not run again by -f", async () => {
  await using mux = await start();
  await mux.action("new-pane", "--", standInPath(mux.home), "--exit", "0", "first words");
  await mux.action("wait", "--pane-id", "1", "--state", "exited");
  await restart(mux, "-f");
  await shows(mux, "1", "it would send its prompt to standin again");
  await shows(mux, "1", "Waiting to run");
});

test("nor is an agent that cannot resume, though one that never started gets its prompt", async () => {
  await using mux = await startHeadless({
    files: { ...STAND_IN_FILES, ".config/girih/agents.kdl": 'agent "standin" { label "Helper"; }' },
    columns: 240,
  });
  await mux.action("new-pane", "--", standInPath(mux.home), "first words");
  await shows(mux, "1", "FINISHED");
  await mux.action("new-pane", "--start-suspended", "--", standInPath(mux.home), "unsent words");
  await restart(mux, "-f");
  await shows(mux, "1", "it may send a prompt to Helper again");
  await shows(mux, "2", "FINISHED");
  expect(prompts(mux)).toEqual(["first words", "unsent words"]);
});

test("a save of format 1 opens, and its agent's prompt is not sent again", async () => {
  await using mux = await start();
  await open(mux, "first words");
  await mux.action("save-session");
  await powerOff(mux);
  const [head, ...lines] = mux.home.read(SAVE).split("\n");
  const body = lines.join("\n").replace(/,"panes":\[.*?\]/, "");
  const checksum = crc32(body).toString(16).padStart(8, "0");
  mux.home.write(SAVE, `${head!.replace("format=2", "format=1").replace(/\w+$/, checksum)}\n${body}`);
  await attach(mux, "-f");
  await shows(mux, "1", "It is not certain which conversation");
  expect(starts(mux)).toHaveLength(1);
});
