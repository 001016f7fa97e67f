import { failed } from "../../base/errors.ts";
import { andThen, type Eventual } from "../../base/eventual.ts";
import { checkSessionName } from "../../storage/paths.ts";
import { arg } from "../core/arg.ts";
import { LAYOUT_ARGS, requireAttached, resolvePath, withLayout } from "../core/common.ts";
import { type Context, defineAction } from "../core/define.ts";

export const saveSession = defineAction({
  name: "save-session",
  summary: "Save the session for resurrection now, and wait until it is on disk.",
  readOnly: true,
  async run({ session }): Promise<undefined> {
    await session.lifecycle.save();
  },
});

export const switchSession = defineAction({
  name: "switch-session",
  summary: "Take a client to another session, which is resurrected or started if it is not running.",
  args: {
    name: arg.text({ positional: true, required: true, unless: "last", help: "The session to go to" }),
    last: arg.flag({
      excludes: ["name", "layout", "layoutString"],
      help: "Go back to the session that the client came from",
    }),
    tabPosition: arg.integer({ help: "The tab to show there, counted from 1" }),
    paneId: arg.paneId({ isElsewhere: true, help: "The pane to focus there" }),
    ...LAYOUT_ARGS,
    cwd: arg.path({ short: "c", help: "The directory to start a new session in" }),
  },
  run(context, args) {
    const { tabPosition, paneId, layout, layoutString, layoutDir } = args;
    const { session } = context;
    const cwd = resolvePath(context, args.cwd ?? ".");
    const leave = ({ client }: Context, name: string): Eventual<undefined> => {
      if (name === session.name) throw failed(`This is session "${name}" already.`);
      requireAttached({ session, client });
      // The new server would look for a file from its own directory.
      const isFile = layout !== undefined && /[/.]/.test(layout) && !layout.includes("://");
      const switching = session.clientRuntime.switchClient(client, {
        name,
        tabPosition,
        paneId,
        cwd,
        layout: {
          name: isFile ? resolvePath(context, layout) : layout,
          text: layoutString,
          given: context.caller?.layout,
        },
        layoutDir: layoutDir && resolvePath(context, layoutDir),
      });
      return andThen(switching, () => undefined);
    };
    if (args.last) return andThen(session.clientRuntime.lastSession(context.client), (name) => leave(context, name));
    const name = checkSessionName(args.name);
    // A layout that does not load is refused while the client is still here to be told.
    if ((layout ?? layoutString) === undefined) return leave(context, name);
    return withLayout(context, args, (current) => leave(current, name));
  },
});
