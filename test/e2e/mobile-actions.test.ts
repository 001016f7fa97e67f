import { expect, test } from "bun:test";
import fc from "fast-check";
import { startSession } from "../support/index.ts";

const ACTIONS = [
  "new-pane",
  "new-pane --floating",
  "new-pane --stacked",
  "new-pane --direction down",
  "new-pane --in-place",
  "focus-next-pane",
  "move-focus left",
  "move-focus up",
  "move-pane",
  "resize increase",
  "toggle-fullscreen",
  "toggle-floating-panes",
  "toggle-pane-embed-or-floating",
  "next-swap-layout",
  "toggle-mobile-fit",
  "toggle-mobile-menu panes",
  "pan-mobile-view right",
  ...[0, 1, 2, 3, 4, 5].map((id) => `focus-pane-id ${id}`),
];

test("any actions can be run from a phone, also on panes that are out of the others' sight", async () => {
  await using session = await startSession({ columns: 120, rows: 40, config: 'mobile_layout "always"' });
  const phone = await session.attach({ columns: 40, rows: 14 });
  await phone.waitFor("≡");
  for (const words of fc.sample(fc.constantFrom(...ACTIONS), { numRuns: 150, seed: 11 })) {
    const { stderr } = await session.run(["action", ...words.split(" ")]);
    expect(`${words}: ${stderr}`).not.toContain("Internal error");
  }
  await session.action("toggle-mobile-menu", "tabs");
  await phone.waitFor("+ New tab");
}, 60_000);
