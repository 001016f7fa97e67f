import { expect, test } from "bun:test";
import fc from "fast-check";
import { UserError } from "../../../src/base/errors.ts";
import { defaultConfig } from "../../../src/config/config.ts";
import { arrange } from "../../../src/session/geometry/arrangement.ts";
import { fakeSession } from "../support.ts";

const steps = fc.constantFrom(
  ["new-pane", { direction: "down" }],
  ["new-pane", { direction: "right" }],
  ["new-pane", { direction: "down", borderless: true }],
  ["new-pane", { stacked: true }],
  ["focus-next-pane", {}],
);

test("with compact titles, a line parts every pane from those below it", () => {
  fc.assert(
    fc.property(fc.array(steps, { maxLength: 10 }), fc.integer({ min: 6, max: 60 }), (calls, rows) => {
      const { session, act, resize } = fakeSession();
      session.config = defaultConfig();
      resize(120, 60);
      for (const [name, args] of calls) {
        try {
          act(name, args);
        } catch (error) {
          if (!(error instanceof UserError)) throw error;
        }
      }
      resize(120, rows);
      const slots = [...arrange(session, session.tabs[0]).slots.values()].filter(
        (it) => it.shown && it.pane.selectable,
      );
      for (const { rect, decoration } of slots.filter((it) => it.rect.rows > 1 && !it.decoration.bottom)) {
        const below = slots.filter(
          (it) =>
            it.rect.y === rect.y + rect.rows &&
            it.rect.x < rect.x + rect.columns &&
            rect.x < it.rect.x + it.rect.columns,
        );
        expect([decoration.kind, below.filter((it) => !it.decoration.divides)]).toEqual(["lines", []]);
      }
    }),
  );
});
