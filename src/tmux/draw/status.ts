import type { Point } from "../../layout/rect.ts";
import type { Timer } from "../../os/loop/loop.ts";
import { markChanged } from "../../session/changes.ts";
import { webWatchers } from "../../session/sharing.ts";
import type { Client } from "../../session/state.ts";
import { expandToDraw } from "../formats/expand.ts";
import type { TmuxClient, TmuxServer } from "../model.ts";
import { option, optionItems } from "../options/read.ts";
import { parseColour } from "../styles/colour.ts";
import { type DrawnRow, drawFormat } from "../styles/draw-format.ts";
import type { Range } from "../styles/sections.ts";
import type { Look } from "../styles/style.ts";
import { optionLook } from "./look.ts";
import { type Painting, paintingOf } from "./overlay.ts";
import type { View } from "./view.ts";
import { leftEdge } from "./viewport.ts";

interface Status {
  /** The first row. */
  y: number;
  /** All that `rows` were drawn from. */
  source: string;
  rows: DrawnRow[];
  painting: Painting;
}

const drawn = new WeakMap<Client, Status>();
const timers = new WeakMap<Client, Timer>();

function statusLook({ server, scope }: View): Look {
  const look = optionLook(server, "status-style", scope);
  const foreground = parseColour(option(server, "status-fg", scope.session)) || look.foreground;
  const background = parseColour(option(server, "status-bg", scope.session)) || look.background;
  return { ...look, foreground, background };
}

/** Each drawing asks for the next, so a status line that nobody sees has no timer. */
export function redrawAfter({ server, home, viewer }: View, milliseconds: number): void {
  stopRedrawing(viewer);
  if (!Number.isFinite(milliseconds)) return;
  const timer = server.host.loop.timer(() => {
    if (home.clients.includes(viewer) || home.watchers.includes(viewer)) markChanged(home);
  });
  timer.setIn(milliseconds);
  timers.set(viewer, timer);
}

export function stopRedrawing(viewer: Client): void {
  timers.get(viewer)?.cancel();
}

export function statusInterval({ server, scope, viewport, isGirihs }: View): number {
  const seconds = viewport.status.rows > 0 && !isGirihs ? option(server, "status-interval", scope.session) : 0;
  return seconds > 0 ? seconds * 1000 : Number.POSITIVE_INFINITY;
}

/** The mark has room of its own at the right, so that no format can hide it. */
function drawWatchedRow(text: string, columns: number, look: Look, watchers: number): DrawnRow {
  const label = ` ${watchers} watching `;
  const room = Math.max(0, columns - label.length);
  const { cells, ranges } = drawFormat(text, room, look);
  const mark = drawFormat(`#[fg=brightwhite,bg=red]${label}`, columns - room, look);
  return { cells: [...cells, ...mark.cells], ranges };
}

export function drawStatus(view: View): Painting | undefined {
  const { server, scope, viewer } = view;
  const { y, columns, rows: count } = view.viewport.status;
  if (count === 0 || view.isGirihs) return void drawn.delete(viewer);
  const formats = optionItems(server, "status-format", scope.session);
  const texts = Array.from({ length: count }, (_, line) => expandToDraw(server, formats[line] ?? "", scope));
  const look = statusLook(view);
  const watchers = webWatchers(view.home).length;
  const source = JSON.stringify([y, columns, look, texts, watchers]);
  if (drawn.get(viewer)?.source !== source) {
    const rows = texts.map((text, line) =>
      line === 0 && watchers > 0 ? drawWatchedRow(text, columns, look, watchers) : drawFormat(text, columns, look),
    );
    drawn.set(viewer, {
      y,
      source,
      rows,
      painting: paintingOf(
        0,
        y,
        rows.map(({ cells }) => cells),
      ),
    });
  }
  return drawn.get(viewer)!.painting;
}

/** The ranges of each status line, as the client last saw them. */
export function statusRanges({ viewer }: TmuxClient): Range[][] {
  return (viewer && drawn.get(viewer.client)?.rows.map(({ ranges }) => ranges)) ?? [];
}

export interface StatusPlace {
  line: number;
  /** The argument is a window's index, `%N`, `$N`, or the user's text. */
  range?: { type: Range["kind"]; argument: string } | undefined;
}

function argumentOf(range: Range): string {
  if (range.kind === "user") return range.name;
  return "id" in range ? { session: "$", window: "", pane: "%" }[range.kind] + range.id : "";
}

/** What is at a cell of a client's terminal, if that is on the status line. */
export function statusAt(server: TmuxServer, client: TmuxClient, { x: column, y }: Point): StatusPlace | undefined {
  const x = column - leftEdge(server, client);
  const line = y - ((client.viewer && drawn.get(client.viewer.client))?.y ?? 0);
  const ranges = statusRanges(client)[line];
  const range = ranges?.find(({ start, end }) => x >= start && x < end);
  return ranges && { line, range: range && { type: range.kind, argument: argumentOf(range) } };
}
