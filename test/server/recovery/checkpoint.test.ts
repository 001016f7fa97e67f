import { expect, spyOn, test } from "bun:test";
import { fstatSync, writeSync } from "node:fs";
import { randomCall } from "../../../bench/soak/calls.ts";
import { Random } from "../../../bench/soak/random.ts";
import { combine } from "../../../src/config/layer.ts";
import { system } from "../../../src/os/ffi/system.ts";
import { Journal } from "../../../src/os/ipc/journal.ts";
import { restoreInertScreen } from "../../../src/server/panes/inert-screen.ts";
import { CheckpointWriter, screenKey } from "../../../src/server/recovery/checkpoint.ts";
import { readCheckpoint } from "../../../src/server/recovery/checkpoint-reader.ts";
import { journalScope } from "../../../src/server/recovery/journal-scope.ts";
import { markChanged } from "../../../src/session/changes.ts";
import { fitPanes } from "../../../src/session/panes/programs.ts";
import { reconcile } from "../../../src/session/reconcile.ts";
import { describeTab, inspectPanes } from "../../../src/session/view/describe.ts";
import { fakeSession, stateOf as plainState } from "../../session/support.ts";

const newFiles = () => [system.createMemoryFile(), system.createMemoryFile()] as const;

async function fixture(name: string) {
  return Bun.gunzipSync(await Bun.file(`${import.meta.dir}/fixtures/${name}.gz`).bytes());
}

/** A journal file that a release wrote, with every field of its format filled. */
async function journalOfFormat(format: number) {
  const files = newFiles();
  writeSync(files[0], await fixture(`checkpoint-${format}`));
  return new Journal(files);
}

/** Changes the text of the first tab's record. */
function editFirstTab(journal: Journal, from: string, to: string) {
  const [key] = JSON.parse(journal.get("session")).tabs;
  expect(journal.get(key).toString()).toContain(from);
  journal.put(key, Buffer.from(journal.get(key).toString().replace(from, to)));
}

/** A session of several tabs, with a journal that `commit` writes it to. */
function keptSession(tabCount: number) {
  const { session, act } = fakeSession();
  const journal = new Journal(newFiles());
  const writer = new CheckpointWriter(journal);
  const saved = { layer: {}, warnings: [], watch: [], stamps: [] };
  const settings = { source: { place: {}, cwd: "/", flags: {} }, saved, startLayers: [] };
  const commit = () => {
    reconcile(session);
    const { id, view, mode, size, group, marking } = session.headlessClient;
    const clients = [{ id, view, mode, size, group, marking }];
    journal.put("session", writer.write(session, { settings, clients, pidOf: () => undefined }));
  };
  const addTab = () => {
    act("new-tab");
    act("new-pane");
  };
  while (session.tabs.length < tabCount) addTab();
  commit();
  return { session, act, journal, writer, commit, addTab };
}

const stateOf = (session) => JSON.parse(JSON.stringify(plainState(session)));

test("a checkpoint of format 2 has every value that its own release reads from it", async () => {
  const expected = JSON.parse(Buffer.from(await fixture("checkpoint-2.json")));
  expect(readCheckpoint(await journalOfFormat(2))).toMatchObject({ ...expected, dropped: [] });
});

test("a checkpoint of format 3 has every session, as its own release reads it", async () => {
  const journal = await journalOfFormat(3);
  const expected = JSON.parse(Buffer.from(await fixture("checkpoint-3.json")));
  expect(Object.keys(expected)).toHaveLength(2);
  for (const [key, checkpoint] of Object.entries(expected))
    expect(readCheckpoint(journalScope(journal, key))).toMatchObject({ ...checkpoint, dropped: [] });
});

test("the session in a checkpoint of format 2 can be worked in", async () => {
  const journal = await journalOfFormat(2);
  const { state, settings, clients } = readCheckpoint(journal);
  const { session, act } = fakeSession();
  Object.assign(session, state);
  Object.assign(session.headlessClient, { view: clients[0].view, size: clients[0].size });

  expect(combine([settings.saved.layer, ...settings.startLayers]).options.scroll_buffer_size).toBe(500);
  expect(act("query-tab-names")).toEqual(["first", "other"]);
  expect(restoreInertScreen(journal.get(screenKey(session.panes.terminal_1.uid))!).terminal.title).toBe("title");
  expect(act("new-pane", { tabId: 0 })).toMatchObject({ pane_id: "terminal_8" });
});

test.each([1, 99])("a checkpoint of format %d is refused by its number", async (format) => {
  const journal = await journalOfFormat(2);
  journal.put("session", Buffer.from(JSON.stringify({ format })));
  expect(() => readCheckpoint(journal)).toThrow(`format ${format},`);
});

test.each([
  ['"synced":', '"inSync":', "tabs.0.edition.tab.synced is missing"],
  ['"synced":true', '"synced":"yes"', "tabs.0.edition.tab.synced is not true or false"],
  ['"panes":["terminal_0"]', '"panes":["terminal_99"]', "tab 0 lacks its pane terminal_99"],
  ['"edition":', "", "tabs.0 is not JSON"],
])("a checkpoint in which %s has become %s is refused, with the cause", async (from, to, cause) => {
  const journal = await journalOfFormat(2);
  editFirstTab(journal, from, to);
  expect(() => readCheckpoint(journal)).toThrow(`The session's checkpoint is damaged: ${cause}.`);
});

test("an optional field under an unknown name is reported, which fails an upgrade's rehearsal", async () => {
  const journal = await journalOfFormat(2);
  editFirstTab(journal, '"ownSize":', '"realSize":');
  expect(readCheckpoint(journal).dropped).toEqual(["tabs.0.edition.tab.realSize is not a known field"]);
});

test.each([1, 2, 3])(
  "whatever an action changes, in any tab, is laid out and in the checkpoint (seed %d)",
  async (seed) => {
    const random = new Random(seed);
    const { session, act, journal, commit, addTab } = keptSession(4);
    const sizes = {};
    session.plugins = { deliver: async () => {}, reload() {}, skipCache() {} };
    session.paneRuntime.fit = (pane, { columns, rows }) => {
      sizes[pane.id] = `${columns}x${rows}`;
    };
    for (let step = 0; step < 500; step++) {
      while (session.tabs.length < 4) addTab();
      while (session.tabs.length > 6) act("close-tab");
      const { name, args } = randomCall(
        {
          fixtures: { pluginUrls: ["zellij:about"], shell: "sh" },
          tabs: session.tabs.map((tab) => describeTab(session, session.headlessClient, tab)),
          panes: inspectPanes(session),
        },
        random,
      );
      // Many calls are refused, and some need a world that this session lacks. Those must leave nothing out either.
      Promise.try(act, name, args).catch(() => {});
      commit();
      if (session.tabs.length === 0) break;

      const { state, dropped } = readCheckpoint(journal);
      expect(dropped, name).toEqual([]);
      expect(Bun.deepEquals(state, stateOf(session)), `${name} ${JSON.stringify(args)}`).toBe(true);
      expect(Object.keys(state.panes)).toEqual(Object.keys(session.panes));
      const fitted = { ...sizes };
      for (const tab of session.tabs) fitPanes(session, tab);
      expect(sizes, name).toEqual(fitted);
    }
  },
);

test("an action writes and lays out only the tab that it changes, however many there are", () => {
  const { session, act, journal, commit } = keptSession(30);
  const fitted = new Set();
  session.paneRuntime.fit = (pane) => fitted.add(pane.tabId);
  using put = spyOn(journal, "put");

  act("rename-pane", { paneId: 1, name: "logs" });
  commit();

  expect(put.mock.calls.map(([, bytes]) => JSON.parse(bytes).edition?.tab.id ?? "session")).toEqual([1, "session"]);
  expect([...fitted]).toEqual([session.headlessClient.view.tabId, 1]);
});

test("a write deep in a tab that nobody views is checkpointed, with no word of where it was", () => {
  const { session, journal, commit } = keptSession(3);
  const pane = session.panes.terminal_0;
  const writes = [
    () => Object.assign(pane.attributes, { name: "logs" }),
    () => Reflect.deleteProperty(pane.attributes, "name"),
    () => Object.assign(pane, { jobLines: [] }),
    () => pane.jobLines.push({ job: 7, text: "make" }),
    () => Object.assign(pane.jobLines[0], { text: "make test" }),
    () => Object.assign(session.tabs[0].swap.tiled, { dirty: true }),
  ];
  for (const write of writes) {
    write();
    markChanged(session);
    commit();
    expect(readCheckpoint(journal).state, `${write}`).toEqual(stateOf(session));
  }
});

test("a checkpoint that is cut short leaves the one before it", () => {
  const { session, act, journal, commit } = keptSession(3);
  const before = stateOf(session);
  const put = journal.put.bind(journal);
  journal.put = (key, bytes) => key === "session" || put(key, bytes);

  act("break-pane-left");
  commit();

  expect(readCheckpoint(new Journal(journal.files)).state).toEqual(before);
});

test("a checkpoint needs only the records that it names, so the others do not pile up", () => {
  const { session, act, journal, writer, commit } = keptSession(3);
  for (let count = 0; count < 3000; count++) {
    act("focus-next-pane");
    commit();
    const named = ["session", ...writer.namedKeys()];
    journal.keepOnly((key) => named.includes(key));
  }

  expect(Math.max(...journal.files.map((fd) => fstatSync(fd).size))).toBeLessThan(2 * 2 ** 20);
  expect(readCheckpoint(new Journal(journal.files)).state).toEqual(stateOf(session));
});
