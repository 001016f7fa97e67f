import { expect, test } from "bun:test";
import fc from "fast-check";
import { dispatch } from "../../src/actions/core/dispatch.ts";
import { UserError } from "../../src/base/errors.ts";
import { defaultConfig } from "../../src/config/config.ts";
import type { Session } from "../../src/session/state.ts";
import { inspectPanes } from "../../src/session/view/describe.ts";
import { fakeSession, stateOf } from "../session/support.ts";

/** Whatever the default keys can do, short of ending the session. */
const CALLS = Object.values(defaultConfig().keys)
  .flatMap((keys) => [...keys.values()].flat())
  .filter(({ name }) => !/switch-mode|scroll|search|copy|buffer|hints|quit|detach/.test(name));
const calls = fc.array(fc.constantFrom(...new Map(CALLS.map((call) => [JSON.stringify(call), call])).values()), {
  maxLength: 60,
  size: "max",
});

function play(session: Session, series: typeof CALLS): void {
  for (const call of series) {
    if (call.name.startsWith("close-") && session.tabs.length === 1)
      dispatch({ session, client: session.headlessClient }, { name: "new-tab", args: { noFocus: true } });
    try {
      dispatch({ session, client: session.headlessClient }, call);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
    }
  }
}

test("a session's state survives JSON, and the copy goes on as the original does", () => {
  const property = fc.property(calls, calls, (before, after) => {
    const session = fakeSession().session;
    play(session, before);
    const { config, headlessClient, clients } = session;
    const state = stateOf(session);
    const { view, ...copy } = JSON.parse(JSON.stringify({ ...state, view: headlessClient.view }));
    expect(copy).toEqual(state);
    const restored: Session = {
      ...session,
      ...copy,
      config,
      clients,
      headlessClient: { ...headlessClient, view, group: [...headlessClient.group] },
    };
    const [original, other] = [session, restored].map((each) => {
      play(each, after);
      return inspectPanes(each).map(({ uid, state_since, ...pane }) => pane);
    });
    expect(other).toEqual(original!);
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});
