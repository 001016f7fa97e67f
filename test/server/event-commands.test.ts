import { expect, test } from "bun:test";
import { crash, createHome, eventually, type Session, startHeadless, startSession } from "../support/index.ts";

const on = (...nodes: string[]) => `girih {\n${nodes.map((node) => `on ${node}`).join("\n")}\n}`;
const expectLog = (mux: Session, text: string) => eventually(() => expect(mux.home.read("log")).toBe(text));

test("a command is given its event as JSON and as variables, and can act on the session", async () => {
  const command = "cat >~/event; girih action rename-pane -p $GIRIH_EVENT_PANE_ID failed-$GIRIH_EVENT_EXIT_STATUS";
  await using mux = await startHeadless({ config: on(`"pane_exited" "${command}" exit_status=3`) });
  await mux.run(["run", "--blocking", "--close-on-exit", "--", "true"]);
  await mux.run(["run", "--", "sh", "-c", "exit 3"]);
  await eventually(async () => expect((await mux.panes()).map(({ title }) => title)).toContain("failed-3"));
  expect(JSON.parse(mux.home.read("event"))).toMatchObject({
    event: "pane_exited",
    session: "test",
    pane_id: "terminal_2",
  });
});

test("events reach a command once and in order, and their text is never run", async () => {
  const config = on(String.raw`"tab_renamed" r#"printf '%s\n' "$GIRIH_EVENT_NAME" >>~/log"#`);
  await using mux = await startHeadless({ config });
  const names = ["one", "$(touch ~/ran)", "'; exit; '", "four"];
  for (const name of names) await mux.action("rename-tab", name);
  await expectLog(mux, `${names.join("\n")}\n`);
  await crash(mux);
  await mux.action("rename-tab", "five");
  await expectLog(mux, `${names.join("\n")}\nfive\n`);
});

test("the first and the last events of a session run their commands", async () => {
  const log = (event: string) => `"${event}" "sleep 0.1; echo $GIRIH_EVENT >>~/log"`;
  await using mux = await startHeadless({
    config: on(log("tab_opened"), log("session_renamed"), log("session_ended")),
  });
  await expectLog(mux, "tab_opened\n");
  await mux.action("rename-session", "last");
  await mux.home.run(["kill-session", "last"]);
  await expectLog(mux, "tab_opened\nsession_renamed\nsession_ended\n");
});

test("a command that is added to the file runs, and its failure is shown", async () => {
  await using mux = await startSession({ columns: 160, config: "" });
  mux.home.write(".config/girih/config.kdl", on('"tab_renamed" "echo no luck >&2; exit 7"'));
  let count = 0;
  await eventually(async () => {
    await mux.action("rename-tab", `name${count++}`);
    expect(mux.text()).toContain("The command on tab_renamed exited with status 7: no luck");
  });
});

test.each([
  ['"pane_exit" "true"', 'Did you mean "pane_exited"?'],
  ['"pane_state" "true" stat="idle"', '"stat" is not a field of pane_state'],
  ['"pane_state"', "on takes an event and a command line"],
])("on %s is refused", async (node, message) => {
  await using home = createHome();
  home.write(".config/girih/config.kdl", on(node));
  expect(await home.run(["setup", "--check"])).toMatchObject({ status: 1, stderr: expect.stringContaining(message) });
});
