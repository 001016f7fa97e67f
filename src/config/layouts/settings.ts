// Reads and checks single settings of a layout's nodes.

import { isAbsolute, join } from "node:path";
import { nearestHint } from "../../base/nearest.ts";
import type { Axis, Extent } from "../../layout/template.ts";
import { quoted } from "../kdl/errors.ts";
import { childNamed, type KdlNode, type KdlValue, kdlError, type Position } from "../kdl/index.ts";
import { expandPath } from "../kdl/paths.ts";

/** No terminal is larger, and a longer length would only be cut to the screen. */
const MAX_CELLS = 65_535;

const AXIS_OF_DIRECTION = new Map<string, Axis>([
  ["horizontal", "rows"],
  ["Horizontal", "rows"],
  ["vertical", "columns"],
  ["Vertical", "columns"],
]);

/**
 * A setting is a property or a child node. This finds it without checking it, for settings whose mistakes are ignored.
 */
export function peek(node: KdlNode, name: string): KdlValue | undefined {
  return node.props.get(name) ?? childNamed(node, name)?.args[0];
}

export function setting(node: KdlNode, name: string): KdlValue | undefined {
  const entry = peek(node, name);
  const bare = entry ? undefined : childNamed(node, name);
  if (bare) throw kdlError(bare.at, `"${name}" needs a value.`);
  return entry;
}

export function textSetting(node: KdlNode, name: string): string | undefined {
  const entry = setting(node, name);
  if (!entry) return undefined;
  if (typeof entry.value === "string") return entry.value;
  throw kdlError(entry.at, `"${name}" must be a string.`, "Put the value in double quotes.");
}

export function booleanSetting(node: KdlNode, name: string): boolean | undefined {
  const entry = setting(node, name);
  if (!entry) return undefined;
  if (typeof entry.value === "boolean") return entry.value;
  throw kdlError(entry.at, `"${name}" must be true or false, without quotes.`);
}

export function pathSetting(node: KdlNode, name: string): string | undefined {
  const text = textSetting(node, name);
  return text === undefined ? undefined : expandPath(text, peek(node, name)!.at);
}

export function axisSetting(node: KdlNode): Axis {
  const direction = textSetting(node, "split_direction") ?? "horizontal";
  const axis = AXIS_OF_DIRECTION.get(direction);
  if (axis) return axis;
  throw kdlError(
    peek(node, "split_direction")!.at,
    '"split_direction" must be "horizontal" or "vertical".',
    nearestHint(direction, AXIS_OF_DIRECTION.keys()),
  );
}

export function readExtent(name: string, { value, isFloat, at }: KdlValue, least: number): Extent {
  const [, digits, percent] = /^\+?(\d+)(%?)$/.exec(String(value)) ?? [];
  const amount = isFloat ? Number.NaN : Number(digits);
  if (amount >= least && !percent) return { cells: Math.min(amount, MAX_CELLS) };
  if (amount >= least && amount <= 100) return { percent: amount };
  throw kdlError(
    at,
    `"${name}" must be a number of cells from ${least} up, or a percentage from "${least}%" to "100%".`,
    "Only whole numbers are allowed.",
  );
}

/** An absolute `path` discards `base`. */
export function joinPaths(base: string | undefined, path: string | undefined): string | undefined {
  if (!base || !path) return path || base || undefined;
  return isAbsolute(path) ? path : join(base, path);
}

export function unknownName(what: string, name: string, at: Position, known: Iterable<string>): Error {
  return kdlError(at, `Unknown ${what} ${quoted(name)}.`, nearestHint(name, known));
}

export function checkProperties(node: KdlNode, owner: string, known: readonly string[]): void {
  for (const [name, { nameAt }] of node.props) {
    if (!known.includes(name)) throw unknownName(`${owner} property`, name, nameAt, known);
  }
}
