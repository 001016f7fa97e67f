// Real Firefox, driven by WebDriver BiDi. Playwright needs commands that Debian's does not have.

import type { Driven } from "./browser.ts";
import { eventually } from "./eventually.ts";
import type { Home } from "./home.ts";

const KEYS: Record<string, string> = { Shift: "\ue008", Control: "\ue009", Enter: "\ue006", "\n": "\ue006" };
const START_MS = 40_000;
const PREFERENCES = {
  "dom.disable_open_during_load": true,
  "layout.css.devPixelsPerPx": "2",
  "network.dns.disabled": true,
  "webgl.disabled": true,
};

/** The fields that are read, of the answers to several commands. */
type Answer = {
  context: string;
  contexts: { url: string }[];
  type: string;
  result: { value: string };
  exceptionDetails: { text: string };
};

const key = (type: string, name: string): object => ({ type, value: KEYS[name] ?? name });
const CLICK = ["pointerDown", "pointerUp"].map((type) => ({ type, button: 0 }));
const moveTo = (x: number, y: number): object => ({ type: "pointerMove", x: Math.round(x), y: Math.round(y) });

/** One tab, with a pixel ratio of 2 and a profile in `home`. */
export async function launchFirefox(
  home: Home,
): Promise<AsyncDisposable & { page: Driven; addresses(): Promise<string[]> }> {
  await using steps = new AsyncDisposableStack();
  const lines = Object.entries(PREFERENCES).map(([name, value]) => `user_pref("${name}", ${JSON.stringify(value)});`);
  home.write("firefox/user.js", lines.join("\n"));
  const flags = ["--headless", "--no-remote", "--remote-debugging-port=0", "--profile", `${home.path}/firefox`];
  const env = { PATH: process.env.PATH, HOME: home.path };
  const child = Bun.spawn(["firefox-esr", ...flags], { env, stdout: "ignore", stderr: "ignore" });
  steps.defer(async () => {
    child.kill();
    await child.exited;
  });

  const port = await eventually(() => JSON.parse(home.read("firefox/WebDriverBiDiServer.json")).ws_port, START_MS);
  const socket = steps.adopt(new WebSocket(`ws://127.0.0.1:${port}/session`), (each) => each.close());
  await new Promise((resolve, reject) => Object.assign(socket, { onopen: resolve, onerror: reject }));
  const waiting: PromiseWithResolvers<Answer>[] = [];
  socket.onmessage = ({ data }) => {
    const { id, result, error, message } = JSON.parse(data);
    if (error) waiting[id]?.reject(new Error(`${error}: ${message}`));
    else waiting[id]?.resolve(result);
  };
  const send = (method: string, params: object) => {
    const id = waiting.push(Promise.withResolvers()) - 1;
    socket.send(JSON.stringify({ id, method, params }));
    return waiting[id]!.promise;
  };

  await send("session.new", { capabilities: {} });
  const { context } = await send("browsingContext.create", { type: "tab" });
  await send("browsingContext.setViewport", { context, viewport: { width: 1000, height: 700 } });
  const perform = async (type: string, actions: object[]) => {
    await send("input.performActions", { context, actions: [{ type, id: type, actions }] });
  };
  const press = (names: string[]) => [
    ...names.map((name) => key("keyDown", name)),
    ...names.toReversed().map((name) => key("keyUp", name)),
  ];
  const page: Driven = {
    goto: (url) => send("browsingContext.navigate", { context, url, wait: "complete" }).then(() => null),
    reload: () => send("browsingContext.reload", { context, wait: "complete" }).then(() => null),
    bringToFront: () => send("browsingContext.activate", { context }).then(() => {}),
    async evaluate(source: string) {
      const expression = `JSON.stringify((${source}) ?? null)`;
      const answer = await send("script.evaluate", { expression, target: { context }, awaitPromise: false });
      if (answer.type !== "success") throw new Error(answer.exceptionDetails.text);
      return JSON.parse(answer.result.value);
    },
    keyboard: {
      down: (name) => perform("key", [key("keyDown", name)]),
      up: (name) => perform("key", [key("keyUp", name)]),
      press: (chord) => perform("key", press(chord.split("+"))),
      type: (text) =>
        perform(
          "key",
          [...text].flatMap((character) => press([character])),
        ),
    },
    mouse: {
      move: (x, y) => perform("pointer", [moveTo(x, y)]),
      down: () => perform("pointer", CLICK.slice(0, 1)),
      up: () => perform("pointer", CLICK.slice(1)),
      click: (x, y) => perform("pointer", [moveTo(x, y), ...CLICK]),
      dblclick: (x, y) => perform("pointer", [moveTo(x, y), ...CLICK, ...CLICK]),
    },
  };
  const addresses = async () => (await send("browsingContext.getTree", {})).contexts.map(({ url }) => url);
  return Object.assign(steps.move(), { page, addresses });
}
