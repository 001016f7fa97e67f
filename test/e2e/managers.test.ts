import { describe, expect, test } from "bun:test";
import { chmodSync, existsSync, lstatSync, statSync, symlinkSync } from "node:fs";
import { type AttachedSession, eventually, expectTabs, startSession } from "../support/index.ts";

const CONFIG = ".config/girih/config.kdl";
const SIZE = { columns: 140, rows: 40 };

async function open(mux: AttachedSession, key: string, shows: string) {
  mux.press("Ctrl o", key);
  await mux.waitFor(shows);
}
const gone = (mux: AttachedSession, text: string) => mux.waitFor((screen) => !screen.text().includes(text));
const titles = async (mux: AttachedSession) => (await mux.panes()).map(({ title }) => title);

describe("a floating manager", () => {
  const floating = async (mux: AttachedSession) => (await mux.panes()).find((pane) => pane.is_floating);

  test.each([
    ["w", "Session Manager"],
    ["c", "Configuration"],
    ["p", "Plugin Manager"],
    ["l", "Layout Manager"],
    ["a", "About girih"],
    [":", "Command Palette"],
  ])("opened with %s in a small window has a title, and room for all its keys", async (key, title) => {
    await using mux = await startSession({ columns: 80, rows: 24 });
    await open(mux, key, "<ESC>");
    expect(await floating(mux)).toMatchObject({ title, pane_x: 2, pane_columns: 76, pane_rows: 20 });
  });

  test("stays within a window that is smaller still", async () => {
    await using mux = await startSession({ columns: 50, rows: 14 });
    await open(mux, "a", "About girih");
    expect(await floating(mux)).toMatchObject({ pane_x: 0, pane_y: 1, pane_columns: 50, pane_rows: 12 });
  });

  test("keeps a name and a size that it was given", async () => {
    await using mux = await startSession({ columns: 80, rows: 24 });
    const given = ["--floating", "--name", "mine", "--width", "44", "--height", "12"];
    await mux.action("new-pane", "--plugin", "about", ...given);
    await mux.waitFor("<ESC>");
    expect(await floating(mux)).toMatchObject({ title: "mine", pane_columns: 44, pane_rows: 12 });
  });

  test("does not count itself among the session's panes", async () => {
    await using mux = await startSession(SIZE);
    await open(mux, "w", "current");
    await mux.waitFor("1 tab, 1 pane");
  });
});

describe("the command palette", () => {
  test("begins with what is useful, and its keys", async () => {
    await using mux = await startSession(SIZE);
    await open(mux, ":", "Run:");
    expect(mux.text()).toMatch(/> open-finder +Alt g/);
  });

  async function choose(mux: AttachedSession, query: string) {
    await open(mux, ":", "Run:");
    mux.type(query);
    await mux.waitFor(`Run: ${query}`);
  }

  test("finds a binding by a few letters, shows its keys and runs it", async () => {
    await using mux = await startSession(SIZE);
    await choose(mux, "newtab");
    await mux.waitFor(/> new-tab +Ctrl t › n/);
    mux.press("Enter");
    await expectTabs(mux, ["Tab #1", "Tab #2 *"]);
  });

  test("asks for an argument, acts on the pane under it, and leaves hidden floating panes hidden", async () => {
    await using mux = await startSession(SIZE);
    await mux.action("new-pane", "--floating", "--name", "afloat");
    await mux.action("toggle-floating-panes");
    await choose(mux, "rename-pane");
    mux.press("Enter");
    await mux.waitFor("name:");
    mux.type("my logs\r");
    await eventually(async () => expect(await titles(mux)).toContain("my logs"));
    expect(await titles(mux)).toContain("afloat");
    expect((await mux.run(["action", "are-floating-panes-visible"])).stdout).toBe("false\n");
  });

  test("opened over a floating pane, acts on that one, with arguments as on the command line", async () => {
    await using mux = await startSession(SIZE);
    await mux.action("new-pane", "--floating", "--name", "afloat");
    await choose(mux, "rename-pane");
    mux.press("Tab");
    mux.type("--nope\r");
    await mux.waitFor("Unknown flag --nope");
    mux.type("\x7f".repeat("--nope".length));
    mux.type("'a b'\r");
    await mux.waitFor(/┌.*a b/);
    expect(await titles(mux)).not.toContain("afloat");
  });

  test("shows the answer of a query in a pane", async () => {
    await using mux = await startSession(SIZE);
    await choose(mux, "list-clients");
    mux.press("Enter");
    expect(await mux.waitFor("CLIENT_ID").then(() => mux.text())).toContain("list-clients");
  });
});

describe("the configuration manager", () => {
  test("applies a preset to this client and writes nothing", async () => {
    await using mux = await startSession(SIZE);
    await open(mux, "c", "‹ default ›");
    mux.press("Right", "a");
    await mux.waitFor("Applied");
    await mux.waitFor("UNLOCK");
    mux.press("Esc");
    await gone(mux, "Applied");
    mux.press("Ctrl g", "t", "n");
    await expectTabs(mux, ["Tab #1", "Tab #2 *"]);
    expect(existsSync(`${mux.home.path}/${CONFIG}`)).toBe(false);
  });

  test("with unlock-first, shows and moves the key that unlocks", async () => {
    await using mux = await startSession(SIZE);
    await open(mux, "c", "‹ default ›");
    mux.press("Right", "Down", "Down", "Down", "Enter");
    await mux.waitFor("Locked mode: now Ctrl g");
    mux.type("Ctrl y\r");
    mux.press("a");
    await mux.waitFor(/<y> UNLOCK/);
  });

  test("saves a mode's new key through a link, and keeps the file's comments and mode", async () => {
    await using mux = await startSession(SIZE);
    const real = mux.home.write("dotfiles/config.kdl", "// mine\nmouse_mode true // always\n");
    chmodSync(real, 0o640);
    const link = `${mux.home.mkdir(".config/girih")}/config.kdl`;
    symlinkSync(real, link);
    await open(mux, "c", "‹ default ›");
    mux.press("Down", "Down", "Down", "Down", "Down", "Enter");
    await mux.waitFor("Tab mode:");
    mux.type("ctrl+p\r");
    await mux.waitFor("Ctrl p is taken");
    mux.press("Backspace", "y", "Enter", "s");
    await mux.waitFor("Change these lines");
    mux.press("Enter");
    await mux.waitFor("Saved");
    const text = mux.home.read("dotfiles/config.kdl");
    expect(text).toStartWith("// mine\nmouse_mode true // always\nkeybinds {\n");
    expect(text.split("\n").length).toBeLessThan(20);
    expect([lstatSync(link).isSymbolicLink(), statSync(real).mode & 0o777]).toEqual([true, 0o640]);
    const other = await mux.attach(SIZE);
    other.press("Ctrl y", "n");
    await eventually(async () => expect(await mux.tabs()).toHaveLength(2));
  });

  const OWN_KEYS = `keybinds {
    unbind "Ctrl q"
    normal { bind "Alt x" { NewTab; }; bind "Alt n" { NewPane "Down"; }; }
    pane { bind "q" { CloseFocus; SwitchToMode "Normal"; }; }
}
`;

  test("saves unlock-first as one line, which it shows first, and keeps a backup", async () => {
    await using mux = await startSession({ ...SIZE, config: OWN_KEYS });
    await open(mux, "c", "‹ default ›");
    mux.press("Right", "s");
    await mux.waitFor('6 + keybind_preset "unlock-first"');
    expect(mux.home.read(CONFIG)).toBe(OWN_KEYS);
    mux.press("Enter");
    await mux.waitFor("Saved");
    expect(mux.home.read(CONFIG)).toBe(`${OWN_KEYS}keybind_preset "unlock-first"\n`);
    expect(mux.home.read(`${CONFIG}.bak`)).toBe(OWN_KEYS);
    mux.press("Right", "s");
    await mux.waitFor('6 + keybind_preset "default"');
    mux.press("Enter");
    await mux.waitFor("bak.1");
    expect(mux.home.read(CONFIG)).toBe(`${OWN_KEYS}keybind_preset "default"\n`);
  });

  test("moves only the preset's keys to another modifier", async () => {
    await using mux = await startSession({ ...SIZE, config: OWN_KEYS });
    await open(mux, "c", "‹ default ›");
    mux.press("Down", "Left", "s");
    await mux.waitFor("Change these lines");
    mux.press("Enter");
    await mux.waitFor("Saved");
    expect(mux.home.read(CONFIG)).toContain('bind "Super p"');
    expect(mux.home.read(CONFIG)).not.toContain("Quit");
    for (const binding of OWN_KEYS.match(/(?:un)?bind "[^}\n]*/g)!) expect(mux.home.read(CONFIG)).toContain(binding);
  });

  test("shows the lines for a read-only file, and says why it cannot write them", async () => {
    await using mux = await startSession({ ...SIZE, config: OWN_KEYS });
    chmodSync(`${mux.home.path}/${CONFIG}`, 0o444);
    await open(mux, "c", "‹ default ›");
    mux.press("Right", "s");
    await mux.waitFor("read-only");
    expect(mux.text()).toContain('+ keybind_preset "unlock-first"');
    mux.press("Enter", "n");
    await mux.waitFor("not applied yet");
    expect(mux.home.read(CONFIG)).toBe(OWN_KEYS);
  });

  test("does not lock someone in who has unbound the key that unlocks", async () => {
    await using mux = await startSession({ ...SIZE, config: 'keybinds { unbind "Ctrl g"; }' });
    await open(mux, "c", "‹ default ›");
    mux.press("Right", "a");
    await mux.waitFor("No key would unlock");
    mux.press("Down", "Down", "Down", "Enter");
    mux.type("Ctrl y\ra");
    await mux.waitFor(/<y> UNLOCK/);
  });

  test("says why it cannot save, and leaves the file alone", async () => {
    await using mux = await startSession(SIZE);
    await open(mux, "c", "‹ default ›");
    mux.home.write(CONFIG, "keybinds {");
    mux.press("Right", "s");
    await mux.waitFor(/│ \S*config\.kdl:1/);
    expect(mux.home.read(CONFIG)).toBe("keybinds {");
  });

  test("as a wizard, creates a file that has only the choice", async () => {
    await using mux = await startSession(SIZE);
    await mux.action("launch-plugin", "configuration", "--floating", "--configuration", "is_setup_wizard=true");
    await mux.waitFor("Welcome");
    mux.press("Right", "Enter");
    await mux.waitFor("Change these lines");
    mux.press("Enter");
    await eventually(async () => expect((await mux.panes()).filter((pane) => pane.is_floating)).toEqual([]));
    expect(mux.home.read(CONFIG)).toBe('keybind_preset "unlock-first"\n');
  });
});

test("the plugin manager loads a plugin in the background, reloads it, closes it and focuses another", async () => {
  await using mux = await startSession(SIZE);
  const loadAbout = async () => {
    mux.press("Ctrl a");
    mux.type("about");
    mux.press("Ctrl l", "Enter");
    await mux.waitFor(/zellij:about +background/);
  };
  await open(mux, "p", "zellij:status-bar");
  await loadAbout();
  mux.type("about\t");
  await mux.waitFor("Reloaded zellij:about");
  mux.press("Delete", "y");
  await mux.waitFor("Nothing matches");
  await loadAbout();
  mux.press("Enter");
  await mux.waitFor("New in girih");
  await gone(mux, "Plugin:");
  expect(mux.text()).toContain("Tips");
});

describe("about", () => {
  test("has tips that name the client's own keys", async () => {
    await using mux = await startSession({ ...SIZE, config: 'keybind_preset "unlock-first"' });
    mux.press("Ctrl g", "o", "a");
    await mux.waitFor("New in girih");
    mux.press("Tab");
    await mux.waitFor("Tip 1/");
    expect(mux.text()).toContain("Ctrl g › o › :");
  });

  test("a tip opens at the start if asked for, and can be turned off for good", async () => {
    await using mux = await startSession({ ...SIZE, config: "show_startup_tips true // for now\n", ready: /Tip \d/ });
    mux.press("d");
    await gone(mux, "Don't show again");
    expect(mux.home.read(CONFIG)).toBe("show_startup_tips false // for now\n");
  });

  test("the release notes open once for a version", async () => {
    await using mux = await startSession({ ...SIZE, config: "show_release_notes true\n", ready: "New in girih" });
    const second = mux.home.open(["--session", "second"]);
    await second.waitFor("Tab #1");
    expect((await mux.home.run(["--session", "second", "action", "list-panes"])).stdout).not.toContain("about");
  });
});
