import { resolve } from "../../base/path.ts";
import type { PaneSpec, Program, SwapLayouts, TabSpec } from "../../config/layouts/layout.ts";
import type { SwapLayout } from "../../layout/swap-layouts.ts";
import { leavesOf, mapTemplate } from "../../layout/template.ts";

// Changes to the parts of a layout, made before their panes are opened or after they have been described.

/** Gives the fields of a pane that are to be different. */
export type SpecChange = (pane: PaneSpec) => Partial<PaneSpec>;

export const SHELL: PaneSpec = { program: { kind: "shell" }, attributes: {} };

export function specsOf(tab: Pick<TabSpec, "tiled" | "floating">): PaneSpec[] {
  return [...leavesOf(tab.tiled), ...tab.floating];
}

function changed<Spec extends PaneSpec>(pane: Spec, change: SpecChange): Spec {
  return { ...pane, ...change(pane) };
}

/** Visits the panes in the order of `specsOf`. */
export function changeTab(tab: TabSpec, change: SpecChange): TabSpec {
  const tiled = mapTemplate(tab.tiled, (pane) => changed(pane, change));
  return { ...tab, tiled, floating: tab.floating.map((pane) => changed(pane, change)) };
}

export function changeFirstTerminal(tab: TabSpec, change: SpecChange): TabSpec {
  const first = specsOf(tab).findIndex((pane) => pane.program.kind !== "plugin");
  let index = 0;
  return changeTab(tab, (pane) => (index++ === first ? change(pane) : {}));
}

export function changeSwaps({ tiled, floating }: SwapLayouts, change: SpecChange): SwapLayouts {
  const each = <Body>(swaps: readonly SwapLayout<Body>[], convert: (body: Body) => Body): SwapLayout<Body>[] =>
    swaps.map(({ name, entries }) => ({
      name,
      entries: entries.map(({ constraint, layout }) => ({ constraint, layout: convert(layout) })),
    }));
  return {
    tiled: each(tiled, (template) => mapTemplate(template, (pane) => changed(pane, change))),
    floating: each(floating, (panes) => panes.map((pane) => changed(pane, change))),
  };
}

/** Where a pane starts, if its layout's paths start from `cwd`. */
export function folderOf(pane: PaneSpec, cwd: string): string {
  return resolve(cwd, pane.cwd ?? ".");
}

/** Whether a slot of a layout names the command, file or plugin that a pane runs. */
export function namesProgram(slot: Program, program: Program): boolean {
  if (slot.kind === "plugin") return program.kind === "plugin" && slot.url === program.url;
  if (slot.kind === "command") return program.kind === "command" && Bun.deepEquals(slot.argv, program.argv);
  return slot.kind === "edit" && program.kind === "edit" && slot.file === program.file;
}

/** Gives each slot at most one item. All the slots choose by the first test before any chooses by the next. */
export function matchUp<Slot, Item>(
  slots: readonly Slot[],
  items: readonly Item[],
  tests: readonly ((slot: Slot, item: Item) => boolean)[],
): (Item | undefined)[] {
  const waiting = [...items];
  const assigned: (Item | undefined)[] = slots.map(() => undefined);
  for (const suits of tests) {
    slots.forEach((slot, place) => {
      const index = assigned[place] === undefined ? waiting.findIndex((item) => suits(slot, item)) : -1;
      if (index >= 0) assigned[place] = waiting.splice(index, 1)[0];
    });
  }
  return assigned;
}
