import { defaultConfig } from "../../../src/config/config.ts";
import { COPY_KEYS, EMACS_COPY_KEYS } from "../../../src/config/keys/copy-keys.ts";
import { bindingFor, characterKey, parseKey } from "../../../src/input/key.ts";
import { copyModeCalls } from "../../../src/session/focus/copy-mode.ts";
import { PaneScreen } from "../../../src/session/text/pane-screen.ts";
import { EagerSlicer } from "../../support/work.ts";
import { TestTerminal } from "../../vt/harness.ts";
import { fakeSession } from "../support.ts";

/** Keys as Vim writes them: characters, and others by their names in angle brackets, as in `<Ctrl v>`. */
export function splitKeys(keys: string): string[] {
  return keys.match(/<(?:Ctrl|Alt) \S+?>|<[A-Z]\w+>|./gsu) ?? [];
}

/** A pane that has printed some text, with a client in copy mode. Keys go through the real bindings and actions. */
export function copying(
  output: string,
  { columns = 10, rows = 4, history = 1000, style = "vi" as "vi" | "emacs" } = {},
) {
  const terminal = new TestTerminal(columns, rows, history).feed(output.replaceAll("\n", "\r\n"));
  const screen = new PaneScreen(terminal);
  const { session, act } = fakeSession();
  const client = session.headlessClient;
  const copies: string[] = [];
  const others = (own: object) => new Proxy(own, { get: (known, name) => known[name] ?? (() => undefined) });
  Object.assign(session, {
    paneRuntime: others({ screenOf: () => screen }),
    clientRuntime: others({ copy: (_, text) => copies.push(text) }),
    scheduler: others({ slicer: new EagerSlicer() }),
  });
  const usual = defaultConfig();
  const copy = new Map(
    (style === "vi" ? COPY_KEYS : EMACS_COPY_KEYS).flatMap(([names, ...calls]) =>
      names.map((name) => [name, calls] as const),
    ),
  );
  client.config = { ...usual, keys: { ...usual.keys, copy }, options: { ...usual.options, copy_mode_keys: style } };
  act("switch-mode", { mode: "copy" });

  /** Returns what the keys have copied. */
  const press = (keys: string): string | undefined => {
    copies.length = 0;
    for (const text of splitKeys(keys)) {
      const key = text.length > 2 ? parseKey(text.slice(1, -1))! : characterKey(text);
      const typed = client.mode === "entersearch" && [
        { name: "search-input", args: { bytes: [...Buffer.from(text)] } },
      ];
      const calls = copyModeCalls(session, client, key) ?? bindingFor(client.config.keys[client.mode], key) ?? typed;
      for (const { name, args } of calls || []) act(name, args);
    }
    return copies.at(-1);
  };
  return { terminal, screen, session, copies, press };
}
