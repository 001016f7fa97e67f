import { invalid, UserError } from "../../base/errors.ts";
import { record, text } from "../../base/shape.ts";
import type { PipeItem } from "../../protocol/messages.ts";
import { notResumable, readCursor } from "../../session/events/cursor.ts";
import { findPipe, type PipeOutput, withPipe } from "../../session/events/pipes.ts";
import { type ArgValues, arg } from "../core/arg.ts";
import { type Context, defineAction, type Exchange } from "../core/define.ts";
import { type Route, routeTo } from "../core/pipe-routing.ts";
import { PLUGIN_ARGS, PLUGIN_URL_HELP } from "../core/placement.ts";

/** Of the output that is returned whole, to a caller that takes no stream. */
const MAX_COLLECTED_CHARACTERS = 4 * 1024 * 1024;

const PIPE_ARGS = {
  payload: arg.text({ positional: true, help: "The message. Without it, each line of standard input is one" }),
  name: arg.text({ short: "n", help: "The pipe's name; otherwise the plugin's URL, or a random one" }),
  args: arg.pairs({ short: "a", help: "Sent with each message, as key=value,other=value" }),
  plugin: arg.text({ short: "p", help: `Send to this plugin alone, starting it if need be. ${PLUGIN_URL_HELP}` }),
  pluginId: arg.integer({ excludes: ["plugin"], help: "Send to the running plugin with this number alone" }),
  pluginConfiguration: { ...PLUGIN_ARGS.configuration, help: "With --plugin, its settings, as key=value,other=value" },
  forceLaunchPlugin: arg.flag({ short: "l", help: "Start the plugin even if it is running" }),
  skipPluginCache: PLUGIN_ARGS.skipPluginCache,
  floatingPlugin: arg.boolean({ short: "f", help: "Whether a plugin that is started floats (true)" }),
  inPlacePlugin: arg.boolean({ short: "i", help: "Whether it takes the focused pane's place until it closes" }),
  pluginCwd: arg.path({ short: "w", help: "The directory that it starts in" }),
  pluginTitle: arg.text({ short: "t", help: "The name of its pane" }),
};

type PipeArgs = ArgValues<typeof PIPE_ARGS>;

type PipeCursor = { id: string; name: string };
const pipeCursor = record<PipeCursor>({ id: text, name: text });

function routeFor(context: Context, args: PipeArgs, instanceId?: string): Route {
  const { inPlacePlugin: inPlace, floatingPlugin = true } = args;
  return routeTo(context, {
    paneId: args.pluginId === undefined ? undefined : `plugin_${args.pluginId}`,
    url: args.plugin,
    configuration: args.pluginConfiguration,
    isNew: args.forceLaunchPlugin,
    instanceId,
    skipCache: args.skipPluginCache,
    place: { inPlace, floating: floatingPlugin && !inPlace, cwd: args.pluginCwd, name: args.pluginTitle },
  });
}

function whenAborted(signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => signal.addEventListener("abort", () => resolve(), { once: true }));
}

async function serveCaller(
  context: Context,
  exchange: Exchange,
  args: PipeArgs,
  { id, name }: PipeCursor,
): Promise<string | undefined> {
  const { session, caller } = context;
  const route = routeFor(context, args, id);
  const readsInput = args.payload === undefined && caller?.stdin === "stream";
  // Plugins start afresh under the next server, so it can go on only with a pipe that has more to send them.
  let cursor: PipeCursor | undefined = readsInput ? { id, name } : undefined;
  const emit = (item: PipeItem): Promise<void> | undefined =>
    exchange.emit(item, cursor) ? undefined : exchange.drained();
  let collected = "";
  const collect: PipeOutput = (text) => {
    if (collected.length + text.length > MAX_COLLECTED_CHARACTERS) throw invalid("The pipe's answer is over 4 MiB.");
    collected += text;
    return undefined;
  };
  await withPipe(session, id, caller?.stdin ? (output) => emit({ output }) : collect, (pipe) => {
    const finished = Promise.withResolvers<void>();
    const send = async (payload: string | undefined): Promise<void> => {
      await route({ source: { kind: "cli", pipeId: pipe.id }, name, payload, args: args.args ?? {} });
      await pipe.whenUnblocked();
    };
    if (readsInput) {
      pipe.feed = (payload) => {
        if (payload !== undefined) return send(payload);
        cursor = undefined;
        exchange.dropCursor();
        return send(payload).then(() => finished.resolve());
      };
      if (!exchange.resumed) emit({ feed: pipe.id });
    } else {
      finished.resolve(send(args.payload));
    }
    return Promise.race([finished.promise, whenAborted(exchange.signal)]);
  });
  return collected || undefined;
}

export const pipe = defineAction({
  name: "pipe",
  summary: "Send a message to plugins, and print what they send back.",
  args: PIPE_ARGS,
  run(context, args): Promise<string | undefined> | undefined {
    const name = args.name ?? args.plugin ?? crypto.randomUUID();
    if (context.exchange) return serveCaller(context, context.exchange, args, { id: crypto.randomUUID(), name });
    routeFor(context, args)({ source: { kind: "key" }, name, payload: args.payload, args: args.args ?? {} });
    return undefined;
  },
  resume: (context, args, cursor) => serveCaller(context, context.exchange, args, readCursor(pipeCursor, cursor)),
});

export const feedPipe = defineAction({
  name: "feed-pipe",
  summary: "Send the next message down an open pipe, and wait until the plugins have released it.",
  internal: true,
  readOnly: true,
  args: {
    pipeId: arg.text({ positional: true, required: true, help: "The id that the pipe gave" }),
    payload: arg.text({ help: "The message. Without it, the pipe ends" }),
  },
  run({ session, exchange }, { pipeId, payload }): Promise<void> {
    if (exchange?.resumed) throw notResumable();
    const feed = findPipe(session, pipeId)?.feed;
    if (!feed) throw new UserError({ code: "not_found", message: "That pipe is not open." });
    return feed(payload);
  },
});
