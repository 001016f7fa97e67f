import type { LayoutInfo, LayoutListing, LayoutMetadata } from "../../../plugins/api/layout.ts";
import type { Ink } from "../../kit/ink.ts";
import type { Line } from "../../kit/line.ts";
import { List } from "../../kit/list.ts";
import { ago, counted } from "../../kit/wording.ts";

/** A layout in a list. One with an `error` does not load. */
export type LayoutChoice = LayoutInfo & { error?: string };

const OUTLINED_TABS = 5;

export function choicesOf({ layouts, broken }: LayoutListing): LayoutChoice[] {
  return [...layouts, ...broken.map((layout): LayoutChoice => ({ ...layout, source: "file" }))];
}

/** A layout does not say which plugins are bars, so these are told by name. */
function mainPanes({ panes }: LayoutMetadata["tabs"][number]): string[] {
  const isBar = ({ name = "", isPlugin }: (typeof panes)[number]): boolean => isPlugin && name.endsWith("-bar");
  return panes.filter((pane) => !isBar(pane)).map(({ name = "shell" }) => name);
}

function contentsOf({ error, metadata }: LayoutChoice): string {
  if (error !== undefined) return "does not load";
  if (!metadata) return "built in";
  return `${counted(metadata.tabs.length, "tab")}, ${counted(metadata.tabs.flatMap(mainPanes).length, "pane")}`;
}

function changeOf({ metadata }: LayoutChoice): string {
  return metadata?.updated ? `changed ${ago(Date.now() / 1000 - Number(metadata.updated))}` : "";
}

export function layoutList(): List<LayoutChoice> {
  return new List<LayoutChoice>({
    columns: [
      { text: ({ name }) => name, tone: "name" },
      { text: contentsOf, tone: ({ error, metadata }) => (error ? "bad" : metadata ? "plain" : "faint") },
      { text: changeOf, tone: "faint" },
    ],
    empty: "Looking for layouts…",
  });
}

/** A line for each of the first few tabs. */
export function outline(ink: Ink, metadata: LayoutMetadata | undefined): Line[] {
  const tabs = metadata?.tabs ?? [];
  const lines = tabs
    .slice(0, OUTLINED_TABS)
    .map((tab, place) => [
      ink.text(`${tab.name ?? `Tab #${place + 1}`}: `, "accent"),
      ink.text(mainPanes(tab).join(", ")),
    ]);
  const more = tabs.length - lines.length;
  return more > 0 ? [...lines, [ink.text(`and ${counted(more, "more tab")}`, "faint")]] : lines;
}
