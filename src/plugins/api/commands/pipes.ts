import { withPaths } from "../../../actions/core/paths.ts";
import { routeTo } from "../../../actions/core/pipe-routing.ts";
import { failed } from "../../../base/errors.ts";
import { bool, message, only, optional, text } from "../../../protocol/shape.ts";
import { type CliPipe, findPipe } from "../../../session/events/pipes.ts";
import { focusedPane } from "../../../session/focus/focus.ts";
import { defineCommand, type PluginContext } from "../define.ts";
import { coordinates, pairs, paneId, pluginId } from "../shapes.ts";

// Messages between plugins and to the command line, and starting other plugins.

const OWN_URL = /^(zellij|girih):OWN_URL$/;

/** The pipes that an instance has unblocked in its present call, which it cannot also block. */
const unblockedNow = (): Set<CliPipe> => new Set();

/** The pipes that an instance has blocked. They are unblocked when it ends. */
function everBlocked(context: PluginContext): Set<CliPipe> {
  const blocked = new Set<CliPipe>();
  context.signal.addEventListener("abort", () => {
    for (const pipe of blocked) pipe.unblock(context);
  });
  return blocked;
}

function locate(context: PluginContext, url: string): string {
  if (OWN_URL.test(url)) return context.url;
  return url.startsWith("file:/") ? `file:${context.folders.resolve(url.slice("file:".length))}` : url;
}

function block(context: PluginContext, pipe: CliPipe): void {
  if (context.perInstance(unblockedNow).has(pipe) || context.signal.aborted) return;
  const blocked = context.perInstance(everBlocked);
  for (const each of blocked) if (!findPipe(context.session, each.id)) blocked.delete(each);
  blocked.add(pipe);
  pipe.block(context);
}

export const BlockCliPipeInput = defineCommand({
  summary: "Hold a command-line pipe's next message back, and keep its command running, until it is unblocked.",
  permission: "ReadCliPipes",
  payload: text,
  run(context, pipeId) {
    const pipe = findPipe(context.session, pipeId);
    if (pipe) context.afterCall(() => block(context, pipe));
  },
});

export const UnblockCliPipeInput = defineCommand({
  summary: "Let a command-line pipe go on. It wins over blocking in the same call.",
  permission: "ReadCliPipes",
  payload: text,
  run(context, pipeId) {
    const pipe = findPipe(context.session, pipeId);
    if (!pipe) return;
    const unblocked = context.perInstance(unblockedNow);
    unblocked.add(pipe);
    context.afterCall(() => {
      pipe.unblock();
      queueMicrotask(() => unblocked.delete(pipe));
    });
  },
});

export const CliPipeOutput = defineCommand({
  summary: "Print to the standard output of a command-line pipe. It waits while the reader is behind.",
  permission: "ReadCliPipes",
  payload: message({ pipeId: [1, text], output: [2, text] }),
  run({ session }, { pipeId, output }) {
    const pipe = findPipe(session, pipeId);
    if (!pipe) throw failed("That pipe is not open.");
    return pipe.output(output);
  },
});

export const MessageToPlugin = defineCommand({
  summary: "Send a message to one plugin, to those at a URL (starting one if need be), or to all.",
  permission: "MessageAndLaunchOtherPlugins",
  payload: message({
    url: [1, optional(text)],
    configuration: [2, optional(pairs)],
    name: [3, text],
    payload: [4, optional(text)],
    args: [5, optional(pairs)],
    newPlugin: [
      6,
      optional(
        message({
          floating: [1, optional(bool)],
          replacing: [2, optional(paneId)],
          title: [3, optional(text)],
          cwd: [4, optional(text)],
          skipCache: [5, optional(bool)],
          focus: [6, optional(bool)],
        }),
      ),
    ],
    pluginId: [7, optional(pluginId)],
    coordinates: [8, optional(coordinates)],
  }),
  run(context, { url, configuration, name, payload, args = {}, newPlugin = {}, pluginId, coordinates }) {
    const { session, client, pane, folders } = context;
    const { replacing, floating = true, focus = focusedPane(session, client) === pane } = newPlugin;
    const where = replacing ? { inPlace: true, paneId: replacing } : { floating, ...(floating ? coordinates : {}) };
    const address = {
      paneId: pluginId,
      url: url && locate(context, url),
      configuration: { caller_cwd: folders.host, ...configuration },
      skipCache: newPlugin.skipCache,
      place: { ...where, name: newPlugin.title, cwd: folders.resolve(newPlugin.cwd ?? "."), noFocus: !focus },
    };
    return withPaths({ session, client }, { url: address.url }, (current) => {
      // The sender may be among the recipients, so it must not wait for them.
      routeTo(current, address)({ source: { kind: "plugin", paneId: pane.id }, name, payload, args });
    });
  },
});

export const LoadNewPlugin = defineCommand({
  summary: "Start a plugin, in a floating pane or in the background.",
  permission: "ChangeApplicationState",
  payload: message({
    url: [1, text],
    configuration: [2, optional(pairs)],
    inBackground: [3, optional(bool)],
    skipCache: [4, optional(bool)],
  }),
  run: (context, { url, configuration, inBackground, skipCache }) =>
    context.act("launch-plugin", {
      url: locate(context, url),
      configuration,
      cwd: context.folders.host,
      skipPluginCache: skipCache,
      ...(inBackground ? { background: true } : { floating: true }),
    }),
});

export const ReloadPlugin = defineCommand({
  summary: "Start a running plugin afresh, from its file as it is now.",
  permission: "ChangeApplicationState",
  payload: only(1, pluginId),
  run: (context, id) => context.act("reload-plugin", { paneId: id }),
});

export const StartOrReloadPlugin = defineCommand({
  summary: "Start the plugins at a URL afresh, or open one if none is running.",
  permission: "OpenTerminalsOrPlugins",
  payload: text,
  run: (context, url) => context.act("start-or-reload-plugin", { url: locate(context, url) }),
});
