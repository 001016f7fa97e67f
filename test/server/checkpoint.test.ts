import { expect, test } from "bun:test";
import { writeSync } from "node:fs";
import { combine } from "../../src/config/layer.ts";
import { Journal } from "../../src/os/journal.ts";
import { system } from "../../src/os/system.ts";
import { restoreInertScreen } from "../../src/server/inert-screen.ts";
import { readCheckpoint, screenKey } from "../../src/server/recovery/checkpoint.ts";
import { fakeSession } from "../session/support.ts";

/** The fixture is a journal file that a server of format 1 left: a split tab, and a second tab with a floating pane. */
async function journalOfFormat1() {
  const files = [system.createMemoryFile(), system.createMemoryFile()] as const;
  writeSync(files[0], Bun.gunzipSync(await Bun.file(`${import.meta.dir}/fixtures/checkpoint-1.gz`).bytes()));
  return new Journal(files);
}

test("a checkpoint of format 1 opens whole, and its session can be worked in", async () => {
  const journal = await journalOfFormat1();
  const { state, settings, clients } = readCheckpoint(journal);
  const { session, act, places } = fakeSession();
  Object.assign(session, state);
  Object.assign(session.standIn, { view: clients[0].view, size: clients[0].size });

  expect(combine([settings.saved.layer, ...settings.startLayers]).options.scroll_buffer_size).toBe(500);
  expect(act("query-tab-names")).toEqual(["Tab #1", "second"]);
  expect(session.panes.terminal_1.attributes).toEqual({ name: "side", purpose: "logs" });
  expect(restoreInertScreen(journal.get(screenKey(session.panes.terminal_1.uid))!).readLines(0, 1, {})).toEqual([
    "cedar",
  ]);
  expect(act("new-pane", { tabId: 0 })).toMatchObject({ pane_id: "terminal_4" });
  expect(places()).toEqual(["0 0,1 40x22", "1 40,1 40x11 *", "4 40,12 40x11", "2 0,1 80x22 *", "3 20,7 40x11 *"]);
});

test("a checkpoint of a later format is refused by its number", async () => {
  const journal = await journalOfFormat1();
  journal.put("session", Buffer.from('{"format":99}'));
  expect(() => readCheckpoint(journal)).toThrow("format 99");
});
