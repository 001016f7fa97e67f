import { expect, test } from "bun:test";
import { createHome, type Session, startHeadless, startSession } from "../support/index.ts";

const LAYOUT = `layout {
  pane_template name="logs" purpose="from template"
  pane purpose="editor"
  pane
  logs
  logs purpose="own"
  pane { purpose "a \\"plugin\\""; plugin location="nowhere"; }
  floating_panes { pane purpose="scratch"; }
}`;
const PURPOSES = ['a "plugin"', "editor", null, "from template", "own", "scratch"];

const purposes = async (mux: Session) => (await mux.panes()).map((pane) => pane.purpose);
const start = (layout: string) => startSession({ rows: 40, args: ["--layout-string", layout], ready: "$" });

test("a layout's purposes are listed on the right panes, and come back from a dump", async () => {
  await using mux = await start(LAYOUT);
  expect(await purposes(mux)).toEqual(PURPOSES);
  await using copy = await start(await mux.action("dump-layout"));
  expect(await purposes(copy)).toEqual(PURPOSES);
});

test("every way of opening a pane takes a purpose, which is cleaned, follows its pane and can be cleared", async () => {
  await using mux = await startHeadless({ env: { EDITOR: "tail -f" }, files: { notes: "" } });
  expect((await mux.run(["run", "--purpose", "run\x1b\n\u2028s", "--", "true"])).status).toBe(0);
  await mux.action("edit", "notes", "--purpose", "x".repeat(300));
  await mux.action("new-tab", "--purpose", "tab");
  await mux.action("new-pane", "--purpose", "\n");
  await mux.action("toggle-pane-embed-or-floating", "-p", "1");
  await mux.action("rename-pane", "-p", "1", "other");
  await mux.action("set-pane-purpose", "-p", "0", "日本語");
  expect(await purposes(mux)).toEqual(["日本語", "runs", "x".repeat(256), "tab", null]);
  await mux.action("set-pane-purpose", "-p", "0", "--clear");
  expect((await purposes(mux))[0]).toBeNull();
  expect((await mux.run(["action", "set-pane-purpose"])).status).toBe(2);
});

test("a misspelt purpose is an error that names the right word", async () => {
  await using home = createHome();
  const file = home.write("bad.kdl", 'layout { pane porpoise="x"; }');
  const { status, stderr } = await home.run(["-n", file, "attach", "-b", "test"]);
  expect(status).toBe(1);
  expect(stderr).toMatch(/porpoise[\s\S]*purpose/);
});

test("with no purpose anywhere, a dump does not mention one", async () => {
  await using mux = await startHeadless();
  await mux.action("new-pane", "--floating");
  expect(await mux.action("dump-layout")).not.toContain("purpose");
});
