import { invalid } from "../../base/errors.ts";
import type { Direction } from "../../layout/rect.ts";
import { bool, choice, converted, list, message, optional, type Shape, text, uint } from "../../protocol/shape.ts";

// The shapes that many commands and events have in common.

/** `terminal_N` or `plugin_N`. */
export const paneId: Shape<string> = converted(
  message({ kind: [1, choice(["terminal", "plugin"])], id: [2, uint] }),
  ({ kind, id }) => `${kind}_${id}`,
  (value) => {
    const [, kind, id] = /^(terminal|plugin)_(\d+)$/.exec(value) ?? [];
    if (kind === "terminal" || kind === "plugin") return { kind, id: Number(id) } as const;
    throw invalid(`${JSON.stringify(value)} is not a pane's id, such as "terminal_1".`);
  },
);

function numberedPane(kind: string): Shape<string> {
  return converted(
    uint,
    (id) => `${kind}_${id}`,
    (value) => {
      if (new RegExp(`^${kind}_\\d+$`).test(value)) return Number(value.slice(kind.length + 1));
      throw invalid(`${JSON.stringify(value)} is not a ${kind}'s id, such as "${kind}_1".`);
    },
  );
}

/** A pane's id of which the wire has the number alone. */
export const terminalId: Shape<string> = numberedPane("terminal");
export const pluginId: Shape<string> = numberedPane("plugin");

/** Names and values: a context, a configuration, headers, variables or a protobuf map of strings. */
export const pairs: Shape<Readonly<Record<string, string>>> = converted(
  list(message({ name: [1, text], value: [2, text] })),
  (items) => Object.fromEntries(items.map(({ name, value }) => [name, value])),
  (record) => Object.entries(record).map(([name, value]) => ({ name, value })),
);

export const direction: Shape<Direction> = choice(["left", "right", "up", "down"]);

export interface FileToOpen {
  path: string;
  line?: number | undefined;
  cwd?: string | undefined;
}

export const file: Shape<FileToOpen> = message({
  path: [1, text],
  line: [2, optional(uint)],
  cwd: [3, optional(text)],
});

/** Cells, or a percentage such as `50%`. */
const extent: Shape<string> = converted(
  message({ unit: [1, choice(["", "%"])], amount: [2, uint] }),
  ({ unit, amount }) => `${amount}${unit}`,
  (value) => {
    if (!/^\d+%?$/.test(value))
      throw invalid(`${JSON.stringify(value)} is neither a number of cells nor a percentage.`);
    return { unit: `${value}`.endsWith("%") ? "%" : "", amount: Number.parseInt(value, 10) } as const;
  },
);

/** The names are those of the arguments of the actions that open a floating pane. */
export interface Coordinates {
  x?: string | undefined;
  y?: string | undefined;
  width?: string | undefined;
  height?: string | undefined;
  pinned?: boolean | undefined;
  borderless?: boolean | undefined;
}

export const coordinates: Shape<Coordinates> = message({
  x: [1, optional(extent)],
  y: [2, optional(extent)],
  width: [3, optional(extent)],
  height: [4, optional(extent)],
  pinned: [5, optional(bool)],
  borderless: [6, optional(bool)],
});
