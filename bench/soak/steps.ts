import { defaultKeymap } from "../../src/config/keys/default-keys.ts";
import { BUILTINS } from "../../src/ui/index.ts";
import { keyBytes, mouseBytes, type Point } from "../../test/support/keys.ts";
import type { Screen } from "../../test/support/screen.ts";
import { randomCall } from "./calls.ts";
import type { Random } from "./random.ts";
import { idOf, type Subject } from "./subject.ts";

export interface Step {
  name: string;
  weight: number;
  /** The step may close panes. After any other step, every shell must still be running. */
  mayClose?: boolean;
  /** `note` keeps details for the report of a failure. */
  take(subject: Subject, random: Random, note: (details: unknown) => void): Promise<unknown>;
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

function randomSize(random: Random): [columns: number, rows: number] {
  return random.oneIn(8)
    ? [random.between(2, 20), random.between(1, 6)]
    : [random.between(40, 220), random.between(12, 60)];
}

async function anyClient(subject: Subject, random: Random): Promise<Screen> {
  return subject.clients.size > 0 ? random.pick([...subject.clients]) : subject.attach(...randomSize(random));
}

function typing(name: string, weight: number, input: (client: Screen, random: Random) => string): Step {
  return {
    name,
    weight,
    mayClose: true,
    async take(subject, random, note) {
      const client = await anyClient(subject, random);
      const text = input(client, random);
      note(text);
      client.type(text);
      await Bun.sleep(TYPING_MS);
    },
  };
}

function keys(_: Screen, random: Random): string {
  return [random.pick(MODE_KEYS), ...random.several(5, () => random.pick(BOUND_KEYS))]
    .map((key) => keyBytes(key))
    .join("");
}

function gesture({ columns, rows }: Screen, random: Random): string {
  const point = (): Point => ({ x: random.below(columns + 2), y: random.below(rows + 1) });
  const held = {
    button: random.pick(["left", "left", "right", "middle"] as const),
    alt: random.oneIn(6),
    ctrl: random.oneIn(6),
  };
  const [from, to] = [point(), point()];
  return random.pick([
    (mouseBytes("press", from, held) + mouseBytes("release", from, held)).repeat(random.between(1, 3)),
    mouseBytes("press", from, held) + mouseBytes("drag", to, held) + mouseBytes("release", to, held),
    mouseBytes(random.pick(["wheel-up", "wheel-down"] as const), from, held).repeat(random.between(1, 8)),
    mouseBytes(random.pick(["press", "drag", "release", "hover"] as const), from, held),
  ]);
}

async function browse(subject: Subject, random: Random, note: (details: unknown) => void): Promise<void> {
  const url = `zellij:${random.pick(Object.keys(BUILTINS.apps))}`;
  note(url);
  const client = await anyClient(subject, random);
  const before = new Set(subject.panes.map(idOf));
  // Press a key, since scripts act for the client that typed last.
  client.press("F12");
  await Bun.sleep(TYPING_MS);
  await subject.attempt({ name: "switch-mode", args: { mode: "normal" } });
  await subject.attempt({ name: "launch-plugin", args: { url, floating: random.oneIn(2) } });
  await Bun.sleep(TYPING_MS);
  client.press(...random.several(8, () => random.pick(BROWSING_KEYS)));
  await Bun.sleep(TYPING_MS);
  await subject.refresh();
  for (const pane of subject.panes) {
    if (pane.plugin_url === url && !before.has(idOf(pane))) await subject.run("close-pane", { paneId: idOf(pane) });
  }
}

export const STEPS: readonly Step[] = [
  {
    name: "action",
    weight: 100,
    mayClose: true,
    take(subject, random, note) {
      const call = randomCall(subject, random);
      note(call);
      return subject.attempt(call, WAITING_MS);
    },
  },
  {
    name: "split",
    weight: 8,
    take: (subject, random) =>
      subject.attempt({ name: "new-pane", args: random.pick([{}, {}, { floating: true }, { stacked: true }]) }),
  },
  {
    name: "output",
    weight: 16,
    take(subject, random, note) {
      const args = { paneId: idOf(random.pick(subject.panes)), text: random.pick(subject.fixtures.requests) };
      note(args);
      return subject.attempt({ name: "write-chars", args });
    },
  },
  typing("keys", 20, keys),
  typing("mouse", 14, gesture),
  typing("paste", 1, (_, random) => `\x1b[200~${"pasted text\n".repeat(random.between(1, 500))}\x1b[201~`),
  {
    name: "resize",
    weight: 6,
    async take(subject, random, note) {
      const size = randomSize(random);
      note(size);
      (await anyClient(subject, random)).resize(...size);
    },
  },
  {
    name: "attach",
    weight: 3,
    async take(subject, random) {
      if (subject.clients.size >= MAX_CLIENTS) return;
      await subject.attach(...randomSize(random), { relayed: random.oneIn(3), watching: random.oneIn(6) });
    },
  },
  {
    name: "detach",
    weight: 2,
    async take(subject, random) {
      const client = await anyClient(subject, random);
      await subject.detach(client, random.pick(["SIGKILL", "SIGTERM", "SIGHUP"] as const));
    },
  },
  { name: "manager", weight: 3, take: browse },
  {
    name: "reload",
    weight: 2,
    take(subject, random) {
      subject.fixtures.rewritePlugins();
      const url = random.pick(subject.fixtures.pluginUrls);
      return subject.attempt({ name: "start-or-reload-plugin", args: { url } });
    },
  },
];

export const RESTARTS: readonly Step[] = [
  { name: "kill", weight: 9, take: (subject) => subject.kill("SIGKILL") },
  { name: "upgrade", weight: 3, take: (subject) => subject.upgrade() },
];
