import { describe, expect, test } from "bun:test";
import type { SessionListing } from "../../../src/plugins/api/session.ts";
import { eventually, startSession } from "../../support/index.ts";
import { Driver } from "../command-driver.ts";

const TWO_TABS = 'layout { tab name="one"; tab name="two" { pane name="left"; pane command="true"; }; }';

function latest(driver: Driver) {
  return driver.events("SessionUpdate").at(-1) as SessionListing;
}

describe("a plugin", () => {
  test("lists the sessions with their panes, plugins and states", async () => {
    await using mux = await startSession();
    for (const name of ["cedar", "willow"]) await mux.home.run(["attach", "-b", name]);
    await mux.home.run(["-s", "cedar", "action", "set-pane-state", "blocked", "-p", "0"]);
    const driver = await new Driver(mux).open("--floating");
    await driver.send("KillSessionsAndReply", ["willow"]);
    const { live, exited } = (await driver.send("GetSessionList")) as SessionListing;
    expect(live).toMatchObject([
      { name: "test", isCurrent: true, clients: 1 },
      { name: "cedar", clients: 0, tabs: [{ name: "Tab #1" }], activity: [{ paneId: "terminal_0", state: "blocked" }] },
    ]);
    expect(live[0]!.plugins.map(({ paneId }) => paneId)).toContain(driver.paneId);
    expect(live[0]!.layouts[0]).toEqual({ name: "default", source: "built-in" });
    expect(exited).toMatchObject([{ name: "willow" }]);
  });

  test("that cannot be selected still hears of its own session's changes, and of sessions that come and go", async () => {
    await using mux = await startSession();
    const driver = await new Driver(mux).open();
    await driver.send("SetSelectable", false);
    await driver.send("Subscribe", ["SessionUpdate"]);
    await mux.action("rename-tab", "notes");
    await eventually(() => expect(latest(driver).live).toMatchObject([{ tabs: [{ name: "notes" }] }]));
    await mux.home.run(["attach", "-b", "cedar"]);
    await eventually(() => expect(latest(driver).live).toMatchObject([{ name: "test" }, { name: "cedar" }]));
    await driver.send("KillSessions", ["cedar"]);
    await eventually(() => expect(latest(driver)).toMatchObject({ live: [{}], exited: [{ name: "cedar" }] }));
    await driver.send("DeleteAllDeadSessions");
    await eventually(() => expect(latest(driver).exited).toEqual([]));
  });

  test("is refused what would lose a running session, leave the layout folder, or needs a permission", async () => {
    await using mux = await startSession();
    const driver = await new Driver(mux).open("--floating");
    const refusal = async (name: string, payload: unknown) => (await driver.attempt(name, payload)).refusal;
    expect(await refusal("DeleteDeadSessionAndReply", "test")).toContain("is running");
    expect(await refusal("DeleteDeadSessionAndReply", "..")).toContain("cannot name a session");
    expect(await refusal("KillSessionsAndReply", ["nowhere"])).toContain("no session named");
    expect(await refusal("DumpLayout", "../../config")).toContain("cannot name a layout");
    expect(await refusal("DeleteLayout", "../../config")).toContain("cannot name a layout");
    expect(await refusal("ParseLayout", "layout {")).toContain("layout:1:");
    expect(await refusal("DumpSessionLayout", { tabId: 9 })).toContain("no tab");
    const reader = await new Driver(mux, ["ReadApplicationState"]).open("--floating");
    expect((await reader.attempt("QuitZellij")).refusal).toContain("ChangeApplicationState");
  });

  test("saves, reads, opens and dumps layouts", async () => {
    await using mux = await startSession({ config: "" });
    const driver = await new Driver(mux).open("--floating");
    await driver.send("SaveLayout", { name: "pair", layout: TWO_TABS });
    expect(mux.home.read(`${await driver.send("GetLayoutDir")}/pair.kdl`)).toBe(TWO_TABS);
    expect(await driver.send("DumpLayout", "pair")).toBe(TWO_TABS);
    expect(await driver.send("ParseLayout", TWO_TABS)).toMatchObject({
      tabs: [{ name: "one" }, { name: "two", panes: [{ name: "left" }, { name: "true" }] }],
    });
    expect(await driver.send("NewTabsWithLayoutInfo", { name: "pair", source: "file" })).toEqual([1, 2]);
    expect(await driver.send("NewTabsWithLayout", "layout { pane; }")).toEqual([3]);
    expect(await driver.send("DumpSessionLayout", { tabId: 1 })).toMatchObject({
      metadata: { tabs: [{ name: "one" }] },
    });
    expect(await driver.send("DumpSessionLayout")).toMatchObject({ layout: expect.stringContaining('name="left"') });
  });

  test("steps through the swap layouts", async () => {
    await using mux = await startSession();
    const driver = await new Driver(mux).open();
    const swapLayout = async () => (await mux.tabs())[0]!.active_swap_layout_name;
    const first = await swapLayout();
    await driver.send("NextSwapLayout");
    expect(await swapLayout()).not.toBe(first);
    await driver.send("PreviousSwapLayout");
    expect(await swapLayout()).toBe(first);
  });

  test("saves the session, detaches its client and quits", async () => {
    await using mux = await startSession();
    const driver = await new Driver(mux).open("--floating");
    await driver.send("SaveSession");
    expect(await driver.send("CurrentSessionLastSavedTime")).toBeNumber();
    expect(await driver.send("GenerateRandomName")).toMatch(/^[a-z]+-[a-z]+$/);
    driver.post("Detach");
    const sessions = async () => JSON.parse((await mux.home.run(["list-sessions", "--json"])).stdout);
    await eventually(async () => expect(await sessions()).toMatchObject([{ clients: 0, exited: false }]));
    driver.post("QuitZellij");
    await eventually(async () => expect(await sessions()).toMatchObject([{ exited: true }]));
  });
});
