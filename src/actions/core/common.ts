// Arguments and helpers that the actions of several topics share.

import { failed, invalid, UserError } from "../../base/errors.ts";
import { andThen, type Eventual } from "../../base/eventual.ts";
import { resolve } from "../../base/path.ts";
import type { Layout, TabSpec } from "../../config/layouts/layout.ts";
import {
  type AttributeWith,
  attributesWith,
  cleanAttribute,
  PANE_ATTRIBUTES,
  type PaneAttributes,
} from "../../config/layouts/pane-attributes.ts";
import type { FloatingGeometry } from "../../layout/floating.ts";
import { DIRECTIONS } from "../../layout/rect.ts";
import { leadingClient, viewers } from "../../session/lookup.ts";
import { inheritedFolder, shellFolder } from "../../session/panes/programs.ts";
import { changeTab } from "../../session/panes/specs.ts";
import { type Arg, type ArgOptions, type ArgValues, arg, toExtent } from "./arg.ts";
import type { Context } from "./define.ts";
import { trackingFocus } from "./safeguards.ts";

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

export function geometryFrom({
  x,
  y,
  width,
  height,
}: Partial<Record<keyof FloatingGeometry, string>>): FloatingGeometry {
  return { x: toExtent(x), y: toExtent(y), width: toExtent(width), height: toExtent(height) };
}

type AttributeArgs = { [Name in AttributeWith<"flag">]: Arg<PaneAttributes[Name]> };

/** A flag for each pane attribute that has one. */
export function attributeArgs(): AttributeArgs {
  const entries = attributesWith("flag").map((name) => {
    const { type, help, short, only } = PANE_ATTRIBUTES[name];
    const options: ArgOptions = { help, short, needs: only === "floating" ? ["floating"] : undefined };
    return [name, type === "boolean" ? arg.boolean(options) : arg.text(options)];
  });
  return Object.fromEntries(entries);
}

export function attributesFrom(values: Pick<PaneAttributes, AttributeWith<"flag">>): PaneAttributes {
  const entries = attributesWith("flag").map((name) => [name, cleanAttribute(name, values[name])]);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

/** The context as it is after a wait, in which the client may have left or the session ended. */
export function contextAfterWait(context: Context): Context {
  const { session, client, exchange } = context;
  if (session.tabs.length === 0) throw failed("The session has ended.");
  if (exchange?.signal.aborted) throw failed("The request was cancelled.");
  return { ...context, client: viewers(session).includes(client) ? client : leadingClient(session) };
}

export const LAYOUT_ARGS = {
  layout: arg.path({ short: "l", excludes: ["layoutString"], help: "A layout's name, path or URL" }),
  layoutString: arg.text({ help: "A layout, written out" }),
  layoutDir: arg.path({ needs: ["layout"], help: "Where to look for a layout's name" }),
};

/** A plugin can write a layout and open it as a key would, so only one from the command line may allow `ExecCmd`. */
function withoutGrants(layout: Layout): Layout {
  const strip = (tab: TabSpec): TabSpec =>
    changeTab(tab, ({ program }) => {
      if (program.kind !== "plugin") return {};
      const { mayExec: _, ...rest } = program;
      return { program: rest };
    });
  return { ...layout, tabs: layout.tabs.map(strip), newTab: strip(layout.newTab) };
}

/** Reads the layout that the arguments name, and hands it on with the context as it is by then. */
export function withLayout<Result>(
  context: Context,
  { layout, layoutString, layoutDir }: ArgValues<typeof LAYOUT_ARGS>,
  use: (context: Context, layout: Layout) => Eventual<Result>,
): Eventual<Result> {
  const { session, client } = context;
  const folder = layoutDir === undefined ? client.config.layoutFolder : resolvePath(context, layoutDir);
  const refuse = (error: unknown): never => {
    throw error instanceof UserError ? invalid(error.message, error.hint) : error;
  };
  let loading: Eventual<Layout>;
  try {
    loading = session.files.loadLayout({
      name: layout,
      text: layoutString,
      given: context.caller?.layout,
      folder,
      cwd: resolvePath(context, "."),
    });
  } catch (error) {
    return refuse(error);
  }
  return andThen(loading instanceof Promise ? loading.catch(refuse) : loading, (loaded) => {
    const current = contextAfterWait(context);
    return trackingFocus(current, () => use(current, context.caller ? loaded : withoutGrants(loaded)));
  });
}

/** Where a layout's paths start: where a script is, or where a new shell would be. */
export function layoutStart({ session, client, caller }: Context): string {
  return caller?.cwd ?? shellFolder(session, client);
}

export const REQUIRED_PANE = { paneId: arg.paneId({ short: "p", required: true, help: "The pane to act on" }) };

export const UNIQUE_ARG = arg.flag({ help: "Refuse if another tab has the name" });

export function requireAttached({ session, client }: Pick<Context, "session" | "client">): void {
  if (client === session.headlessClient) throw failed("No client is attached.");
}

/** A key that has nothing to do does nothing. A script is told, since to it success means that there was an effect. */
export function nothingToDo({ caller }: Context, reason: string): void {
  if (caller) throw failed(reason);
}
