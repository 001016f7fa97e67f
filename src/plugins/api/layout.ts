import { invalid } from "../../base/errors.ts";
import type { Layout, PaneSpec } from "../../config/layouts/layout.ts";
import { leavesOf } from "../../layout/template.ts";
import {
  bool,
  converted,
  list,
  message,
  only,
  optional,
  type Shape,
  text,
  type ValueOf,
} from "../../protocol/shape.ts";

const SOURCES = ["file", "built-in", "url", "stringified"] as const;

const source: Shape<(typeof SOURCES)[number]> = converted(
  text,
  (word) => {
    const known = SOURCES.find((each) => each === word);
    if (known) return known;
    throw invalid(`A layout's source is one of ${SOURCES.join(", ")}, not ${JSON.stringify(word)}.`);
  },
  (word) => word,
);

const paneMetadata = message({ name: [1, optional(text)], isPlugin: [2, bool], isBuiltinPlugin: [3, bool] });

export const layoutMetadata = message({
  tabs: [1, list(message({ panes: [1, list(paneMetadata)], name: [2, optional(text)] }))],
  /** Of the file, in seconds since the epoch. */
  created: [2, optional(text)],
  updated: [3, optional(text)],
});

/** The `name` of one that is "stringified" is its text. */
export const layoutInfo = message({ name: [1, text], source: [2, source], metadata: [5, optional(layoutMetadata)] });

/** Why a layout does not load. */
export const layoutError: Shape<string> = only(1, only(1, only(1, text)));

export const layoutListing = message({
  layouts: [1, list(layoutInfo)],
  broken: [2, list(message({ name: [1, text], error: [2, layoutError] }))],
});

export type LayoutMetadata = ValueOf<typeof layoutMetadata>;
export type LayoutInfo = ValueOf<typeof layoutInfo>;
export type LayoutListing = ValueOf<typeof layoutListing>;

function paneMetadataOf({ program, attributes }: PaneSpec): ValueOf<typeof paneMetadata> {
  const isPlugin = program.kind === "plugin";
  const runs = "argv" in program ? program.argv.join(" ") : "file" in program ? program.file : undefined;
  return {
    name: attributes.name ?? (isPlugin ? program.url : runs),
    isPlugin,
    // An alias has no scheme, and those that girih comes with all stand for built-in plugins.
    isBuiltinPlugin: isPlugin && /^(zellij:|girih:|[^:]*$)/.test(program.url),
  };
}

export function metadataOf(layout: Layout): LayoutMetadata {
  return {
    tabs: layout.tabs.map(({ name, tiled, floating }) => ({
      name,
      panes: [...leavesOf(tiled), ...floating].map(paneMetadataOf),
    })),
  };
}
