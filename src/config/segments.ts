// Reads `girih { bar { ... } }`: the segments at the right end of the tab bar.

import { nearestHint } from "../base/nearest.ts";
import { TIME_DIRECTIVES, unknownDirective } from "../base/time-format.ts";
import { kdlError, quoted } from "./kdl/errors.ts";
import { requireBlock } from "./kdl/fields.ts";
import { type Forms, flag, integer, record, text } from "./kdl/forms.ts";
import type { KdlNode } from "./kdl/nodes.ts";

export const SEGMENT_KINDS = ["session", "host", "directory", "branch", "clock", "command"] as const;
export type SegmentKind = (typeof SEGMENT_KINDS)[number];

const MAX_SEGMENTS = 16;
export const MAX_SEGMENT_WIDTH = 200;
const DAY_SECONDS = 86_400;

interface Settings {
  /** Stands before the text, while there is any. */
  label?: string;
  maxWidth?: number;
  /** A clock's. */
  format?: string;
  /** The seconds from the end of one run of a command to the next. With 0 it runs once. */
  interval?: number;
  /** A command runs in the focused pane's directory, and not the session's. */
  followDirectory?: boolean;
}

export interface Segment extends Settings {
  kind: SegmentKind;
  /** A command's shell line. */
  line?: string;
}

const COMMON = { label: text, maxWidth: integer(1, MAX_SEGMENT_WIDTH) };
const OWN: Partial<Record<SegmentKind, Partial<Forms<Settings>>>> = {
  clock: { format: text },
  command: { interval: integer(0, DAY_SECONDS), followDirectory: flag },
};

function readSegment(node: KdlNode): Segment {
  const kind = SEGMENT_KINDS.find((name) => name === node.name);
  if (!kind) {
    const hint = nearestHint(node.name, SEGMENT_KINDS) ?? `There are ${SEGMENT_KINDS.join(", ")}.`;
    throw kdlError(node.at, `${quoted(node.name)} is not a segment of the bar.`, hint);
  }
  const form = record({ ...COMMON, ...OWN[kind] } as Forms<Settings>);
  if (kind === "command") {
    const line = text.read([{ ...node, props: new Map(), children: undefined }]);
    return { kind, line, ...form.read([{ ...node, args: [] }]) };
  }
  const settings = form.read([node]);
  const unknown = unknownDirective(settings.format ?? "");
  if (unknown) throw kdlError(node.at, `A clock has no ${quoted(unknown)}.`, `It has ${TIME_DIRECTIVES.join(" ")}.`);
  return { kind, ...settings };
}

export function readSegments(block: KdlNode): Segment[] {
  const nodes = requireBlock(block);
  const excess = nodes[MAX_SEGMENTS];
  if (excess) throw kdlError(excess.at, `The bar has at most ${MAX_SEGMENTS} segments.`);
  return nodes.map(readSegment);
}
