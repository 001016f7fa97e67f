import { afterAll, beforeAll, describe, expect, test } from "bun:test";
import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { ACTIONS } from "../../src/actions/registry.ts";
import { shortHash } from "../../src/storage/paths.ts";
import { crash, createHome, EXECUTABLE, eventually, type Home, PROJECT_ROOT, startHeadless } from "../support/index.ts";
import { STAND_IN_FILES, standInEnv } from "../support/stand-in-agent.ts";
import { installLibrary } from "./library.ts";

let project: Home;
let library: string;
let scripts = 0;

beforeAll(async () => {
  project = createHome();
  library = await installLibrary(project);
  symlinkSync(EXECUTABLE, join(project.mkdir("node_modules/girih/bin"), "girih"));
});
afterAll(() => project[Symbol.asyncDispose]());

describe.each([
  ["Node", "node"],
  ["Bun", process.execPath],
])("on %s", (_, program) => {
  /** Runs the function in a process of its own, which must end by itself, and gives what it returned. */
  async function evaluate(home: Home, body, env = {}) {
    const script = project.write(
      `script-${scripts++}.mjs`,
      `import * as library from "girih/client";
       import * as fs from "node:fs";
       const failure = (promise) => promise.then(() => "no failure", (error) =>
         error instanceof library.GirihError ? error.code : error.name);
       console.log(JSON.stringify(await (${body})({ ...library, failure, fs })));`,
    );
    const { status, stdout, stderr } = await home.run([script], { program, env });
    expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
    return JSON.parse(stdout);
  }

  test("a script starts, prompts, reads and lists an agent", async () => {
    await using mux = await startHeadless({ files: STAND_IN_FILES });
    const script = async ({ connect }) => {
      const girih = await connect();
      const { pane_id: paneId } = await girih.agentStart("standin");
      const { outcome } = await girih.agentPrompt("hello", { paneId, wait: true });
      const { text } = await girih.agentRead({ paneId });
      const agents = await girih.agentList({ allSessions: true });
      girih.close();
      return [outcome, text, agents.map(({ agent }) => agent)];
    };
    const result = await evaluate(mux.home, script, standInEnv(mux.home));
    expect(result).toEqual(["finished", "Hello.\nFINISHED prompts=1", ["standin"]]);
  });

  test("a client with no session named follows its pane from session to session", async () => {
    await using home = createHome();
    for (const name of ["one", "two", "three"]) await home.run(["attach", "-b", name]);
    const panes = JSON.parse((await home.run(["-s", "one", "action", "list-panes", "--json"])).stdout);
    const { uid } = panes.find(({ is_plugin }) => !is_plugin);

    const result = await evaluate(
      home,
      async ({ connect }) => {
        const mux = await connect();
        const first = await mux.movePaneToSession("two", { paneId: process.env.ZELLIJ_PANE_ID });
        const second = await mux.moveTabToSession("three");
        for await (const { panes } of mux.events())
          return [first.session, second.session, mux.session, panes.filter((pane) => !pane.is_plugin).length];
      },
      { ZELLIJ_SESSION_NAME: "one", ZELLIJ_PANE_ID: "0", GIRIH_PANE_UID: uid },
    );

    expect(result).toEqual(["two", "three", "three", 3]);
  });

  test("a script sets agents up with no session, and only when it says yes", async () => {
    await using home = createHome();

    const result = await evaluate(home, async ({ agentStatus, agentInstall, agentUninstall, failure }) => {
      const kind = ["claude"];
      const states = [];
      for (const [change, yes] of [[agentInstall], [agentInstall, true], [agentUninstall, true]]) {
        await change({ kind, yes });
        states.push((await agentStatus({ kind }))[0].mcp.state);
      }
      return [states, await failure(agentStatus({ kind: ["cloude"] })), await failure(agentInstall({ kinds: kind }))];
    });

    expect(result).toEqual([["missing", "installed", "missing"], "invalid", "invalid"]);
  });

  test("a script that Codex runs does not take the daemon's pane for its own", async () => {
    await using mux = await startHeadless();
    const [{ uid }] = await mux.panes();

    const result = await evaluate(
      mux.home,
      async ({ connect, failure }) => failure((await connect()).setPaneState("blocked")),
      { ZELLIJ_SESSION_NAME: "test", ZELLIJ_PANE_ID: "0", GIRIH_PANE_UID: uid, CODEX_THREAD_ID: "in-no-pane" },
    );

    expect(result).toBe("invalid");
  });

  test("a script lists, follows and waits across sessions, and needs none to start with", async () => {
    await using home = createHome();

    const result = await evaluate(
      home,
      async ({ connect, failure }) => {
        const { execFile } = process.getBuiltinModule("node:child_process");
        const start = (name) => new Promise((resolve) => execFile(process.env.GIRIH, ["attach", "-b", name], resolve));
        const all = await connect({ allSessions: true });
        const waiting = all.wait({ state: ["blocked"] });
        const starting = start("one").then(() => start("two"));
        const seen = [];
        for await (const { event, session } of all.events())
          if (event === "snapshot" && seen.push(session) === 2) break;
        await starting;
        const two = await connect({ session: "two" });
        await two.setPaneState("blocked", { paneId: 0 });
        const listed = (await two.listPanes({ allSessions: true })).map(({ session }) => session);
        const refused = [await failure(all.listTabs()), await failure(all.listPanes({ colour: "red" }))];
        return { seen, waited: (await waiting).session, listed, refused };
      },
      { GIRIH: EXECUTABLE },
    );

    expect(result).toEqual({
      seen: ["one", "two"],
      waited: "two",
      listed: ["one", "two"],
      refused: ["invalid", "invalid"],
    });
  });

  test("a script opens a pane, types into it, waits for the answer and reads it", async () => {
    await using mux = await startHeadless();

    const result = await evaluate(mux.home, async ({ connect }) => {
      const girih = await connect();
      const { pane_id: paneId } = await girih.run(["sh"], { purpose: "sums", noFocus: true });
      const { mark } = await girih.paste("echo sum=$((40 + 2))", { panePurpose: "sums", submit: true });
      const { line } = await girih.wait({ paneId, text: "sum=42", since: mark });
      const [pane] = await girih.listPanes({ panePurpose: "sums" });
      return { session: girih.session, line, screen: await girih.dumpScreen({ paneId }), cwd: pane.pane_cwd };
    });

    const answer = expect.stringContaining("sum=42");
    expect(result).toEqual({ session: "test", line: answer, screen: answer, cwd: mux.home.path });
  });

  test("a long history comes whole, and a path is the script's own", async () => {
    await using mux = await startHeadless();

    const result = await evaluate(mux.home, async ({ connect, fs }) => {
      const girih = await connect();
      const { pane_id: paneId } = await girih.run(["sh", "-c", "seq -f %060.0f 9000; exec cat"]);
      await girih.wait({ paneId, text: "09000" });
      const text = await girih.dumpScreen({ paneId, full: true });
      await girih.dumpScreen({ paneId, full: true, path: `/dev/fd/${fs.openSync("dump", "w")}` });
      fs.writeFileSync("layout", 'layout { tab name="own"; }');
      await girih.newTab({ layout: `/dev/fd/${fs.openSync("layout", "r")}` });
      const stream = girih.subscribe({ paneId: [paneId], scrollback: 0 });
      const { scrollback, viewport } = (await stream.next()).value;
      await stream.return();
      const others = [fs.readFileSync("dump", "utf8"), [...scrollback, ...viewport].join("\n")];
      const areSame = others.every((each) => each.trim() === text);
      return [text.split("\n").length, areSame, (await girih.queryTabNames()).at(-1)];
    });

    expect(result).toEqual([9000, true, "own"]);
  });

  test("a target or a guard that is given wrongly is refused, and not taken for none", async () => {
    await using mux = await startHeadless();

    const codes = await evaluate(mux.home, async ({ connect, failure }) => {
      const girih = await connect();
      const wrong = [3, { paneId: Number.NaN }, { paneId: null }, { paneId: [] }, { ifUid: null }, { ifState: [] }];
      const calls = [...wrong.map((options) => girih.closePane(options)), girih.events(3).next(), connect("other")];
      return Promise.all(calls.map(failure));
    });

    expect(codes).toEqual(Array(8).fill("invalid"));
    expect((await mux.panes()).filter((pane) => !pane.is_plugin)).toHaveLength(1);
  });

  test("every public action has a method", async () => {
    await using mux = await startHeadless();
    const names = [...ACTIONS.values()].filter(({ internal }) => !internal).map(({ name }) => name);

    const methods = await evaluate(mux.home, async ({ connect }) => Object.keys(await connect()));

    const spelled = methods.map((name) => name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`));
    expect(spelled).toEqual(expect.arrayContaining([...names, "run", "wait", "events", "subscribe"]));
    expect(spelled).not.toContain("drag-pane-edge");
  });

  test("calls overtake one that waits, and each gets its own answer", async () => {
    await using mux = await startHeadless();

    const result = await evaluate(mux.home, async ({ connect }) => {
      const girih = await connect();
      const waiting = girih.wait({ paneId: 0, text: "the end" });
      const opened = await Promise.all(["a", "b", "c"].map((name) => girih.newTab({ name })));
      const tabs = await girih.listTabs();
      await girih.writeChars("the end", { paneId: 0 });
      const names = opened.map(({ tab_id }) => tabs.find((tab) => tab.tab_id === tab_id).name);
      return { names, matched: (await waiting).matched };
    });

    expect(result).toEqual({ names: ["a", "b", "c"], matched: "text" });
  });

  test("a failure has the command line's error word, and costs only its own call", async () => {
    await using mux = await startHeadless();

    const codes = await evaluate(mux.home, async ({ connect, failure }) => {
      const girih = await connect();
      const cancelled = new AbortController();
      const calls = [
        connect({ session: "absent" }),
        connect({ session: "a/b" }),
        girih.closePane({ paneId: 99 }),
        girih.closePane({ paneId: 0, ifPurpose: "mine" }),
        girih.closePane({ pane: 0 }),
        girih.paste("x".repeat(17 * 1024 * 1024)),
        girih.wait({ paneId: 0, text: "never", timeout: "1ms" }),
        girih.wait({ paneId: 0, text: "never", signal: cancelled.signal }),
        girih.events({ paneId: 99 }).next(),
        girih.listTabs().then(() => cancelled.abort()),
      ];
      return (await Promise.all(calls.map(failure))).join(", ");
    });

    expect(codes).toBe(
      "no_session, invalid, not_found, conflict, invalid, invalid, timeout, AbortError, not_found, no failure",
    );
  });

  test("the session is the one named, else the caller's, else the only one", async () => {
    await using mux = await startHeadless();
    await mux.home.run(["attach", "-b", "other"]);
    const choose = async ({ connect }) => [
      await connect().then(
        ({ session }) => session,
        ({ message }) => message,
      ),
      (await connect({ session: "test" })).session,
    ];

    expect(await evaluate(mux.home, choose)).toEqual([expect.stringContaining("several sessions"), "test"]);
    expect(await evaluate(mux.home, choose, { ZELLIJ_SESSION_NAME: "other" })).toEqual(["other", "test"]);
  });

  test("calls can be made inside a loop over events or updates, and leaving the loop ends the stream", async () => {
    await using mux = await startHeadless();

    const result = await evaluate(mux.home, async ({ connect }) => {
      const girih = await connect();
      const seen = [];
      for await (const { event } of girih.events({ type: ["tab_renamed"] })) {
        seen.push(event);
        if (event === "tab_renamed") break;
        await girih.renameTab("renamed");
      }
      for await (const { event, viewport } of girih.subscribe({ paneId: [0] })) {
        if (viewport.join("").includes("typed")) return [...seen, event];
        await girih.writeChars("typed", { paneId: 0 });
      }
    });

    expect(result).toEqual(["snapshot", "tab_renamed", "pane_update"]);
  });

  test("a consumer that falls behind is told of a gap, because events are not piled up for it", async () => {
    await using mux = await startHeadless();

    const result = await evaluate(mux.home, async ({ connect }) => {
      const girih = await connect();
      const events = girih.events({ type: ["tab_renamed"] });
      await events.next();
      for (let round = 0; round < 30; round++)
        await Promise.all(Array.from({ length: 500 }, (_, index) => girih.renameTab(`${index}`.padEnd(250, "x"))));
      await girih.renameTab("last");
      for await (const { event, name } of events) if (event === "gap" || name === "last") return event;
    });

    expect(result).toBe("gap");
  });

  test("disposing of a client fails its calls and ends its iterators", async () => {
    await using mux = await startHeadless();

    const result = await evaluate(mux.home, async ({ connect, failure }) => {
      const girih = await connect();
      const events = girih.events({ type: ["tab_closed"] });
      await events.next();
      const open = [failure(girih.wait({ paneId: 0, text: "never" })), events.next().then(({ done }) => done)];
      await girih[Symbol.asyncDispose]();
      return Promise.all([...open, failure(girih.listTabs())]);
    });

    expect(result).toEqual(["failed", true, "failed"]);
  });

  test("when the server dies, a wait and a stream go on under the next", async () => {
    await using mux = await startHeadless({ allowLoggedErrors: true });

    const running = evaluate(mux.home, async ({ connect, fs }) => {
      const girih = await connect();
      const waiting = girih.wait({ paneId: 0, regex: "^42$" });
      const seen: string[] = [];
      for await (const { event } of girih.events({ type: ["tab_opened"] })) {
        if (seen.push(event) > 1) break;
        await girih.renameTab("kept");
        fs.writeFileSync("ready", "yes");
      }
      return [(await waiting).line, seen, await girih.queryTabNames()];
    });
    await eventually(() => mux.home.read("ready"));
    await crash(mux);
    await mux.action("write-chars", "echo $((6*7))\n");
    await mux.action("new-tab", "--name", "new");

    expect(await running).toEqual(["42", ["snapshot", "tab_opened"], ["kept", "new"]]);
  });
});

test("the library holds nothing of Bun, of the session or of this machine", () => {
  const code = readFileSync(join(library, "index.js"), "utf8");

  expect(code).not.toMatch(/\bBun\b|bun:|withResolvers|defineAction/);
  expect(code + readFileSync(join(library, "index.d.ts"), "utf8")).not.toContain(PROJECT_ROOT);
});

test("the hash in a socket's path is CRC-32", () => {
  for (const text of ["", "/run/user/1000/girih", "گره"])
    expect(shortHash(text)).toBe(Bun.hash.crc32(text).toString(36));
});

test("the declarations accept good calls and refuse bad ones, with no other types installed", async () => {
  const good = `
    import { type Client, connect, GirihError, type PaneInfo } from "girih/client";
    await using girih: Client = await connect({ session: "work" });
    const panes: PaneInfo[] = await girih.listPanes();
    const { pane_id: paneId } = await girih.run(["make"], { env: { CC: "clang" }, noFocus: true });
    const mark: number = (await girih.paste("ls", { paneId, submit: true })).mark;
    const status: number | null = (await girih.wait({ paneId, state: ["idle"], since: mark })).exit_status;
    const clients: { client_id: number }[] = await girih.listClients();
    for await (const each of girih.events()) if (each.event === "snapshot") panes.push(...each.panes);
    const all = await connect({ allSessions: true });
    const names: string[] = [(await all.wait({ exit: true })).session, (await girih.listPanes({ allSessions: true }))[0].session];
    for await (const each of all.events()) names.push(each.session);
    const isGone = (error: unknown) => error instanceof GirihError && error.code === "gone";`;
  const bad = [
    `girih.moveFocus("sideways");`,
    "girih.paste();",
    "girih.listPanes({ json: true });",
    "(await girih.listTabs())[0].title;",
    "(await girih.newTab()).name;",
    "for await (const each of girih.subscribe({ paneId: [1] })) each.colour;",
  ];
  project.write("consumer.mts", ["async function misuse() {", ...bad, "}", good].join("\n"));
  const compilerOptions = { strict: true, noEmit: true, module: "nodenext", target: "es2022", types: [] };
  project.write("tsconfig.json", JSON.stringify({ compilerOptions, files: ["consumer.mts"] }));

  const { stdout } = await project.run([], { program: join(PROJECT_ROOT, "node_modules/.bin/tsc") });

  const places = [...stdout.matchAll(/^(\S+\(\d+),/gm)].map(([, place]) => place);
  expect(places, stdout).toEqual(bad.map((_, index) => `consumer.mts(${index + 2}`));
});
