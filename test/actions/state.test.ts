import { expect, test } from "bun:test";
import fc from "fast-check";
import { dispatch } from "../../src/actions/dispatch.ts";
import { defaultConfig } from "../../src/config/config.ts";
import { defaultLayout } from "../../src/config/default-layout.ts";
import { UserError } from "../../src/protocol/errors.ts";
import { describePanes } from "../../src/session/describe.ts";
import type { SessionHost } from "../../src/session/host.ts";
import { createSession, openLayout } from "../../src/session/session.ts";
import type { Session } from "../../src/session/state.ts";

const ignore = () => undefined;

/** A world with no processes, in which every plugin is a bar. */
const host: SessionHost = {
  start(pane) {
    pane.selectable = pane.program.kind !== "plugin";
  },
  fit: ignore,
  close: ignore,
  screenOf: ignore,
  write: ignore,
  inspect: ignore,
  writeFile: ignore,
  detach: ignore,
  end: ignore,
  changed: ignore,
};

function newSession(): Session {
  const layout = defaultLayout();
  const size = { columns: 120, rows: 40 };
  const session = createSession({ name: "test", cwd: "/", size, config: defaultConfig(), layout, host });
  openLayout(session, session.standIn, layout, "/");
  return session;
}

/** Whatever the default keys can do, short of ending the session. */
const CALLS = Object.values(defaultConfig().keys)
  .flatMap((keys) => [...keys.values()].flat())
  .filter(({ name }) => !/switch-mode|scroll|quit|detach/.test(name));
const calls = fc.array(fc.constantFrom(...new Map(CALLS.map((call) => [JSON.stringify(call), call])).values()), {
  maxLength: 60,
  size: "max",
});

function play(session: Session, series: typeof CALLS): void {
  for (const call of series) {
    if (call.name.startsWith("close-") && session.tabs.length === 1)
      dispatch({ session, client: session.standIn }, { name: "new-tab", args: { noFocus: true } });
    try {
      dispatch({ session, client: session.standIn }, call);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
    }
  }
}

test("a session's state survives JSON, and the copy goes on as the original does", () => {
  const property = fc.property(calls, calls, (before, after) => {
    const session = newSession();
    play(session, before);
    const { host, config, standIn, clients, ...state } = session;
    const { view, ...copy } = JSON.parse(JSON.stringify({ ...state, view: standIn.view }));
    expect(copy).toEqual(state);
    const restored: Session = { ...copy, host, config, clients, standIn: { ...standIn, view } };
    const [original, other] = [session, restored].map((each) => {
      play(each, after);
      return describePanes(each).map(({ uid, ...pane }) => pane);
    });
    expect(other).toEqual(original!);
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});
