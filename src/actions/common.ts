import { resolve } from "node:path";
import { cleanLabel, PANE_ATTRIBUTES, type PaneAttributes } from "../config/pane-attributes.ts";
import type { FloatingGeometry } from "../layout/floating.ts";
import { DIRECTIONS } from "../layout/rect.ts";
import { inheritedFolder } from "../session/panes.ts";
import { type Arg, type ArgOptions, type ArgValues, arg, toExtent } from "./arg.ts";
import type { Context } from "./define.ts";

export const directionArg = arg.choice(DIRECTIONS);

/** A script's paths start from its own directory; those of a key, from the focused pane's. */
export function resolvePath({ session, client, caller }: Context, path: string): string {
  return resolve(caller?.cwd ?? inheritedFolder(session, client), path);
}

export function geometryArgs(needs?: readonly string[]): Record<keyof FloatingGeometry, Arg<string | undefined>> {
  return {
    x: arg.extent({ short: "x", needs, help: "The column of a floating pane's left edge" }),
    y: arg.extent({ short: "y", needs, help: "The row of its top edge" }),
    width: arg.extent({ needs, help: "Its width" }),
    height: arg.extent({ needs, help: "Its height" }),
  };
}

export function geometryFrom({ x, y, width, height }: ArgValues<ReturnType<typeof geometryArgs>>): FloatingGeometry {
  return { x: toExtent(x), y: toExtent(y), width: toExtent(width), height: toExtent(height) };
}

type AttributeArgs = { [Name in keyof PaneAttributes]-?: Arg<PaneAttributes[Name]> };

/** A flag for each pane attribute. */
export function attributeArgs(): AttributeArgs {
  const entries = Object.entries(PANE_ATTRIBUTES).map(([name, declared]) => {
    const options: ArgOptions = { help: declared.help, short: "short" in declared ? declared.short : undefined };
    return [name, declared.type === "text" ? arg.text(options) : arg.boolean(options)];
  });
  return Object.fromEntries(entries) as AttributeArgs;
}

export function attributesFrom(values: PaneAttributes): PaneAttributes {
  const entries = (Object.keys(PANE_ATTRIBUTES) as (keyof PaneAttributes)[]).map((name) => {
    const value = values[name];
    return [name, typeof value === "string" ? cleanLabel(value) || undefined : value];
  });
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}
