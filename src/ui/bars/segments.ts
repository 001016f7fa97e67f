// Draws the config's segments at the right end of a row of tabs.

import { graphemes } from "../../base/graphemes.ts";
import type { SegmentText } from "../../plugins/api/view.ts";
import type { Color } from "../../vt/color.ts";
import { textWidth } from "../../vt/width.ts";
import type { BarState } from "../kit/bar.ts";
import { clip, ellipsize, firstThatFits, type Line, lineWidth, type Span, span } from "../kit/line.ts";
import type { Painter } from "../kit/painter.ts";

const USUAL_WIDTH = 40;
/** Short of room, long texts are cut to each of these in turn before any segment is left out. */
const WIDTH_STEPS = [Number.POSITIVE_INFINITY, 30, 22, 16];

function colorOf({ kind, isError }: SegmentText, { roles }: Painter): Color | undefined {
  if (isError) return roles.bad;
  return kind === "branch" || kind === "session" ? roles.accent : undefined;
}

/** The end of a path says most, so its start is cut, at a slash if there is one. */
function endOfPath(whole: Span, columns: number): Span {
  if (whole.width <= columns) return whole;
  let kept = "";
  let room = columns - 1;
  for (const { segment } of [...graphemes(whole.text)].reverse()) {
    room -= textWidth(segment);
    if (room < 0) break;
    kept = segment + kept;
  }
  return span(`…${kept.slice(Math.max(0, kept.indexOf("/")))}`, whole.look);
}

function drawSegment(segment: SegmentText, painter: Painter, mostColumns: number): Line {
  const { kind, label, text, isError, maxWidth = USUAL_WIDTH } = segment;
  const whole = painter.text(`${isError ? "! " : ""}${text.replaceAll("\t", " ")}`, colorOf(segment, painter));
  // Part of a time would mislead.
  const columns = kind === "clock" ? maxWidth : Math.min(maxWidth, mostColumns);
  const body = kind === "directory" ? endOfPath(whole, columns) : ellipsize(whole, columns);
  return label ? [painter.faint(`${label} `), body] : [body];
}

/** As many as fit. Those on the left are the first to go. */
function drawSegments(segments: readonly SegmentText[], painter: Painter, columns: number): Line {
  const forms = segments.flatMap((_, first) => WIDTH_STEPS.map((width) => ({ first, width })));
  const draw = ({ first, width }: (typeof forms)[number]): Line => [
    ...segments
      .slice(first)
      .flatMap((segment, place) => [painter.faint(place === 0 ? " " : " · "), ...drawSegment(segment, painter, width)]),
    painter.text(" "),
  ];
  return firstThatFits(columns, forms, draw) ?? [];
}

/** Segments get half of the row, and more if the tabs do not need it. They give way to a notice or a question. */
export function withSegments(state: BarState, painter: Painter, columns: number, draw: (room: number) => Line): Line {
  const { segments = [], notice, question } = state;
  if (segments.length === 0 || notice || question) return draw(columns);
  const gap = Math.max(0, ...draw(columns).map(({ text, width }) => (text.trim() === "" ? width : 0)));
  const right = drawSegments(segments, painter, Math.max(columns >> 1, gap));
  const room = columns - lineWidth(right);
  return painter.spread(clip(draw(room), room), right, columns);
}
