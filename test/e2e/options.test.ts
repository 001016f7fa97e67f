import { describe, expect, test } from "bun:test";
import { eventually } from "../support/eventually.ts";
import {
  createHome,
  expectPaneText,
  expectTabs,
  type Home,
  needs,
  type Screen,
  startHeadless,
  startSession,
} from "../support/index.ts";

const CONFIG = ".config/girih/config.kdl";

/** Each way to give an option, as a function that returns the terminal of a client for which it has been given. */
const ROUTES: Record<string, (home: Home, line: string, flags: string[]) => Promise<Screen>> = {
  async "the file"(home, line) {
    home.write(CONFIG, line);
    return home.open([]);
  },
  "flags at the start": async (home, _, flags) => home.open(["options", ...flags]),
  async "flags on attaching"(home, _, flags) {
    await home.run(["attach", "-b", "test"]);
    return home.open(["attach", "test", "options", ...flags]);
  },
  async "saving the file"(home, line) {
    const screen = home.open([]);
    await screen.waitFor("PANE");
    home.write(CONFIG, line);
    return screen;
  },
  async reconfigure(home, line) {
    const screen = home.open([]);
    await screen.waitFor("PANE");
    await home.run(["action", "reconfigure", line]);
    return screen;
  },
};

describe.each(Object.keys(ROUTES))("by %s", (route) => {
  test.each([
    ["default_mode", "locked", /LOCK(?!.*PANE)/],
    ["pane_frame_style", "full", /┌ Pane #1/],
  ])("%s has its effect", async (name, value, shown) => {
    await using home = createHome();
    const screen = await ROUTES[route](home, `${name} "${value}"`, [`--${name.replaceAll("_", "-")}`, value]);
    await screen.waitFor(shown);
  });
});

describe("default_layout and layout_dir", () => {
  const files = { "shelf/mine.kdl": 'layout { tab name="from the shelf"; }' };
  const flags = ["options", "--layout-dir", "shelf", "--default-layout", "mine"];

  test.each([
    ["the file", { config: 'layout_dir "shelf"\ndefault_layout "mine"' }],
    ["flags", { args: flags }],
  ])("choose the first tab, from %s", async (_, given) => {
    await using mux = await startHeadless({ files, ...given });
    await expectTabs(mux, ["from the shelf *"]);
  });

  test("are a client's own if it attaches with them", async () => {
    const config = 'keybinds { normal { bind "Alt t" { OverrideLayout; }; }; }';
    await using mux = await startHeadless({ files, config });
    const screen = mux.home.open(["attach", "test", ...flags]);
    await screen.waitFor("PANE");
    screen.press("Alt t");
    await expectTabs(mux, ["from the shelf *"]);
  });
});

test("with visual_bell off a bell is heard, and marks nothing", async () => {
  await using mux = await startSession({ config: "visual_bell false\n" });
  await mux.action("new-pane", "--no-focus", "--", "sh", "-c", "printf '\\a%s-%s' has rung; cat");
  await mux.waitFor("has-rung");
  expect((await mux.tabs())[0]).toMatchObject({ has_bell_notification: false, is_flashing_bell: false });
});

test.each([
  ["osc8_hyperlinks", "\\033]8;;file:///%s\\033\\\\", "file:///3"],
  ["styled_underlines", "\\033[4:%sm", "4:3"],
])("%s decides whether the terminal is sent them", async (option, format, sent) => {
  for (const isOn of [true, false]) {
    await using mux = await startSession({ config: `${option} ${isOn}\n` });
    mux.type(`printf '${format}' 3; echo shown-$?\r`);
    await mux.waitFor("shown-0");
    expect(mux.screen.output.includes(sent)).toBe(isOn);
  }
});

test.each([true, false])("support_kitty_keyboard_protocol %p", async (isOn) => {
  await using mux = await startSession({ config: `support_kitty_keyboard_protocol ${isOn}` });
  expect(/\x1b\[>\d+u/.test(mux.screen.output)).toBe(isOn);
});

test.each([
  ["osc9", ["osc9"]],
  ["osc99", ["osc99"]],
  ["bell", ["bell"]],
  ["off", []],
])("host_notification_protocol %p decides how a notification goes out", async (protocol, wanted) => {
  await using mux = await startSession({ config: `host_notification_protocol "${protocol}"` });
  const before = mux.screen.output.length;
  mux.type("printf '\\033]9;news\\007'; echo sent-$?\r");
  await mux.waitFor("sent-0");
  const sent = mux.screen.output.slice(before);
  const forms = {
    osc9: sent.includes("\x1b]9;news"),
    osc99: /\x1b\]99;[^;]*;news/.test(sent),
    bell: sent.replace(/\x1b\][^\x07\x1b]*\x07/g, "").includes("\x07"),
  };
  expect(Object.keys(forms).filter((form) => forms[form])).toEqual(wanted);
});

test.each([true, false])("zellij_shim %p", async (isOn) => {
  await using mux = await startHeadless({ config: `zellij_shim ${isOn}` });
  const pane = await mux.action("new-pane", "--", "sh", "-c", 'echo $(ls "$(dirname "$(command -v girih)")") end');
  await expectPaneText(mux, pane.trim(), isOn ? /^girih zellij end/ : /^girih end/);
});

test.each([true, false])("allow_screen_checksum %p", async (isOn) => {
  await using mux = await startHeadless({ config: `allow_screen_checksum ${isOn}` });
  // The status report that follows is always answered.
  const script = "stty raw -echo; printf '\\033[7;1;1;1;1;1*y\\033[5n'; cat -v";
  const pane = await mux.action("new-pane", "--", "sh", "-c", script);
  await expectPaneText(mux, pane.trim(), isOn ? /^\^\[P7!~[\dA-F]{4}\^\[\\\^\[\[0n/ : /^\^\[\[0n/);
});

test.each([true, false])("stacked_resize %p", async (isOn) => {
  await using mux = await startSession({ config: `stacked_resize ${isOn}` });
  await mux.action("new-pane", "--direction", "down");
  for (let step = 0; step < 2; step++) await mux.action("resize", "increase");
  // What comes after the first tab is the templates for later ones.
  const [tab] = (await mux.action("dump-layout")).split("new_tab_template");
  expect(/stacked[= ]true/.test(tab)).toBe(isOn);
});

test.each([true, false])("simplified_ui %p", async (isOn) => {
  await using mux = await startSession({ config: `simplified_ui ${isOn}` });
  await mux.waitFor("Tab #1");
  expect(mux.text().includes("\ue0b0")).toBe(!isOn);
});

test("rounded_corners rounds the frames", async () => {
  await using mux = await startSession({
    config: 'pane_frame_style "full"\nui { pane_frames { rounded_corners true; }; }',
    ready: "╭",
  });
  expect(mux.text()).not.toContain("┌");
});

test.if(needs("prlimit"))(
  "a config that cannot be followed for want of descriptors is reported, and kept",
  async () => {
    const config = 'session_serialization false\nkeybinds { normal { bind "Alt t" { WriteChars "kept"; }; }; }\n';
    await using mux = await startSession({ columns: 200, config });
    mux.home.write(".config/girih/config.kdl", `${config}cedar 1`);
    await mux.waitFor('"cedar"');
    // A file worker that is still there would need no new descriptor.
    await eventually(() => mux.home.processes().every(({ command }) => !command.endsWith("--file-worker")));
    await mux.home.run([`--pid=${await mux.serverPid()}`, "--nofile=3:"], { program: "prlimit" });
    mux.home.write(".config/girih/config.kdl", "");
    await mux.waitFor(/config.*too many open files/i);
    mux.press("Alt t");
    await mux.waitFor("$ kept");
  },
);
