import { defaultKeymap } from "../../src/config/keys/default-keys.ts";
import { BUILTINS } from "../../src/ui/index.ts";
import { keyBytes, mouseBytes, type Point } from "../../test/support/keys.ts";
import type { Screen } from "../../test/support/screen.ts";
import { randomCall } from "./calls.ts";
import type { Dice } from "./dice.ts";
import { idOf, type Subject } from "./subject.ts";

export interface Step {
  name: string;
  weight: number;
  /** The step may close panes. After any other step, every shell must still be running. */
  mayClose?: boolean;
  /** `note` keeps details for the report of a failure. */
  take(subject: Subject, dice: Dice, note: (details: unknown) => void): Promise<unknown>;
}

const MAX_CLIENTS = 4;
/** An action that waits for something is cancelled after this. */
const WAITING_MS = 100;
/** Long enough for the server to read typed input, and for its Esc timeout to pass. */
const TYPING_MS = 40;
const BOUND_KEYS = [...new Set(Object.values(defaultKeymap()).flatMap((keys) => [...keys.keys()]))];
const MODE_KEYS = ["Ctrl p", "Ctrl t", "Ctrl n", "Ctrl h", "Ctrl s", "Ctrl o", "Ctrl b", "Esc"];
/** Keys that only navigate in a manager. Others could end the session, or take the file picker out of the home. */
const BROWSING_KEYS = ["Up", "Down", "Down", "PageDown", "PageUp", "Tab", "o", "u", "t"];

function randomSize(dice: Dice): [columns: number, rows: number] {
  return dice.oneIn(8) ? [dice.between(2, 20), dice.between(1, 6)] : [dice.between(40, 220), dice.between(12, 60)];
}

async function anyClient(subject: Subject, dice: Dice): Promise<Screen> {
  return subject.clients.size > 0 ? dice.pick([...subject.clients]) : subject.attach(...randomSize(dice));
}

function typing(name: string, weight: number, input: (client: Screen, dice: Dice) => string): Step {
  return {
    name,
    weight,
    mayClose: true,
    async take(subject, dice, note) {
      const client = await anyClient(subject, dice);
      const text = input(client, dice);
      note(text);
      client.type(text);
      await Bun.sleep(TYPING_MS);
    },
  };
}

function keys(_: Screen, dice: Dice): string {
  return [dice.pick(MODE_KEYS), ...dice.several(5, () => dice.pick(BOUND_KEYS))].map((key) => keyBytes(key)).join("");
}

function gesture({ columns, rows }: Screen, dice: Dice): string {
  const point = (): Point => ({ x: dice.below(columns + 2), y: dice.below(rows + 1) });
  const held = {
    button: dice.pick(["left", "left", "right", "middle"] as const),
    alt: dice.oneIn(6),
    ctrl: dice.oneIn(6),
  };
  const [from, to] = [point(), point()];
  return dice.pick([
    (mouseBytes("press", from, held) + mouseBytes("release", from, held)).repeat(dice.between(1, 3)),
    mouseBytes("press", from, held) + mouseBytes("drag", to, held) + mouseBytes("release", to, held),
    mouseBytes(dice.pick(["wheel-up", "wheel-down"] as const), from, held).repeat(dice.between(1, 8)),
    mouseBytes(dice.pick(["press", "drag", "release", "hover"] as const), from, held),
  ]);
}

async function browse(subject: Subject, dice: Dice, note: (details: unknown) => void): Promise<void> {
  const url = `zellij:${dice.pick(Object.keys(BUILTINS.apps))}`;
  note(url);
  const client = await anyClient(subject, dice);
  const before = new Set(subject.panes.map(idOf));
  // Press a key, since scripts act for the client that typed last.
  client.press("F12");
  await Bun.sleep(TYPING_MS);
  await subject.attempt({ name: "switch-mode", args: { mode: "normal" } });
  await subject.attempt({ name: "launch-plugin", args: { url, floating: dice.oneIn(2) } });
  await Bun.sleep(TYPING_MS);
  client.press(...dice.several(8, () => dice.pick(BROWSING_KEYS)));
  await Bun.sleep(TYPING_MS);
  await subject.look();
  for (const pane of subject.panes) {
    if (pane.plugin_url === url && !before.has(idOf(pane))) await subject.run("close-pane", { paneId: idOf(pane) });
  }
}

export const STEPS: readonly Step[] = [
  {
    name: "action",
    weight: 100,
    mayClose: true,
    take(subject, dice, note) {
      const call = randomCall(subject, dice);
      note(call);
      return subject.attempt(call, WAITING_MS);
    },
  },
  {
    name: "split",
    weight: 8,
    take: (subject, dice) =>
      subject.attempt({ name: "new-pane", args: dice.pick([{}, {}, { floating: true }, { stacked: true }]) }),
  },
  {
    name: "output",
    weight: 16,
    take(subject, dice, note) {
      const args = { paneId: idOf(dice.pick(subject.panes)), text: dice.pick(subject.furnishings.requests) };
      note(args);
      return subject.attempt({ name: "write-chars", args });
    },
  },
  typing("keys", 20, keys),
  typing("mouse", 14, gesture),
  typing("paste", 1, (_, dice) => `\x1b[200~${"pasted text\n".repeat(dice.between(1, 500))}\x1b[201~`),
  {
    name: "resize",
    weight: 6,
    async take(subject, dice, note) {
      const size = randomSize(dice);
      note(size);
      (await anyClient(subject, dice)).resize(...size);
    },
  },
  {
    name: "attach",
    weight: 3,
    async take(subject, dice) {
      if (subject.clients.size >= MAX_CLIENTS) return;
      await subject.attach(...randomSize(dice), { relayed: dice.oneIn(3), watching: dice.oneIn(6) });
    },
  },
  {
    name: "detach",
    weight: 2,
    async take(subject, dice) {
      const client = await anyClient(subject, dice);
      await subject.detach(client, dice.pick(["SIGKILL", "SIGTERM", "SIGHUP"] as const));
    },
  },
  { name: "manager", weight: 3, take: browse },
  {
    name: "reload",
    weight: 2,
    take(subject, dice) {
      subject.furnishings.rewritePlugins();
      const url = dice.pick(subject.furnishings.pluginUrls);
      return subject.attempt({ name: "start-or-reload-plugin", args: { url } });
    },
  },
];

export const RESTARTS: readonly Step[] = [
  { name: "kill", weight: 9, take: (subject) => subject.kill("SIGKILL") },
  { name: "upgrade", weight: 3, take: (subject) => subject.upgrade() },
];
