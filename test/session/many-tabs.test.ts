import { expect, test } from "bun:test";
import fc from "fast-check";
import { UserError } from "../../src/base/errors.ts";
import { describeTabs } from "../../src/plugins/host/view-state.ts";
import { arrange } from "../../src/session/geometry/arrangement.ts";
import { allPanesOf } from "../../src/session/lookup.ts";
import { fakeSession } from "./support.ts";

const CHANGES = [
  ["new-pane"],
  ["new-pane", { floating: true }],
  ["new-pane", { stacked: true }],
  ["new-pane", { inPlace: true }],
  ["new-tab"],
  ["break-pane"],
  ["break-pane-left"],
  ["close-pane"],
  ["focus-next-pane"],
  ["go-to-next-tab"],
  ["hide-pane", { pane: 1 }],
  ["show-pane", { pane: 1 }],
  ["move-tab", { direction: "left" }],
  ["rename-tab", { tabId: 0, name: "logs" }],
  ["close-pane", { paneId: 0 }],
  ["resize", { change: "increase" }],
  ["move-pane", { direction: "left" }],
  ["toggle-floating-panes"],
  ["toggle-fullscreen"],
  ["toggle-no-ui-fullscreen"],
  ["toggle-pane-borderless", { paneId: 0 }],
  ["toggle-pane-embed-or-floating"],
  ["toggle-pane-frames"],
  ["toggle-pane-pinned"],
];

function tabBarOf(session) {
  return describeTabs(session, session.headlessClient);
}

test("what is remembered of a tab is never out of date", () => {
  const staysCurrent = fc.property(fc.array(fc.constantFrom(...CHANGES), { minLength: 25 }), (changes) => {
    const { session, act } = fakeSession();
    for (const [name, args] of changes) {
      if (session.tabs.length < 2) act("new-tab");
      try {
        act(name, args);
      } catch (error) {
        if (!(error instanceof UserError)) throw error;
      }
      for (const tab of session.tabs) {
        expect(allPanesOf(session, tab)).toEqual(Object.values(session.panes).filter(({ tabId }) => tabId === tab.id));
        expect(arrange(session, tab)).toEqual(arrange(session, { ...tab }));
      }
      const afresh = { ...session, tabs: session.tabs.map((tab) => ({ ...tab })) };
      expect(tabBarOf(session)).toEqual(tabBarOf(afresh));
    }
  });
  fc.assert(staysCurrent, { seed: 1, numRuns: 25 });
});

test("listing tabs does not go through every pane for each of them", () => {
  const { session, act } = fakeSession();
  for (let count = 0; count < 30; count++) act("new-tab");
  let passes = 0;
  session.panes = new Proxy(session.panes, {
    ownKeys(panes) {
      passes++;
      return Reflect.ownKeys(panes);
    },
  });

  act("list-tabs");

  expect(passes).toBe(1);
});
