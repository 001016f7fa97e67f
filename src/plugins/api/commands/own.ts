import { invalid } from "../../../base/errors.ts";
import { bool, choice, double, json, list, message, only, optional, text, uint } from "../../../protocol/shape.ts";
import { ZELLIJ_VERSION } from "../../../protocol/zellij-version.ts";
import { markChanged } from "../../../session/changes.ts";
import { closeAnyPane, hidePane, showPane } from "../../../session/panes/background.ts";
import { defineCommand, type PluginContext } from "../define.ts";
import * as events from "../events/index.ts";
import { CustomMessage, Timer } from "../events/own.ts";
import { PERMISSION_NAMES } from "../permissions.ts";
import { pluginId } from "../shapes.ts";

// What a plugin does to itself.

const MAX_TIMERS = 1000;
const timerCount = (): { pending: number } => ({ pending: 0 });

function checkEventNames(given: unknown = []): readonly (keyof typeof events)[] {
  if (!Array.isArray(given)) throw invalid("Events are given as a list of names.");
  const unknown = given.findIndex((name) => typeof name !== "string" || !Object.hasOwn(events, name));
  if (unknown >= 0) throw invalid(`There is no event named ${JSON.stringify(given[unknown])}.`);
  return given;
}

const eventNames = json(checkEventNames);

/** Changes the plugin's own pane directly, since actions cannot reach a plugin that is in no tab. */
function rearrange({ session }: PluginContext, change: () => void): void {
  if (session.tabs.length === 0) return;
  change();
  markChanged(session);
}

function isOpen({ session, pane }: PluginContext): boolean {
  return pane.id in session.panes || session.background?.includes(pane) === true;
}

export const Subscribe = defineCommand({
  summary: "Ask for events. One that tells a state is sent at once.",
  payload: eventNames,
  run: (context, names) => context.subscribe(names),
});

export const Unsubscribe = defineCommand({
  summary: "Stop events.",
  payload: eventNames,
  run: (context, names) => context.unsubscribe(names),
});

export const RequestPluginPermissions = defineCommand({
  summary: "Ask the user for permissions. `PermissionRequestResult` has the answer, and other events wait for it.",
  payload: only(1, list(choice(PERMISSION_NAMES))),
  run: ({ self }, permissions) => self.requestPermissions(permissions),
});

export const GetPluginIds = defineCommand({
  summary: "Get this plugin's id, its client's, the server's process id and the folder behind `/host`.",
  reply: { value: message({ pluginId: [1, pluginId], serverPid: [2, uint], cwd: [3, text], clientId: [4, uint] }) },
  // An instance that starts before anyone has attached passes to the first client.
  run: ({ pane, client, folders }) => ({
    pluginId: pane.id,
    serverPid: process.pid,
    cwd: folders.host,
    clientId: client.id || 1,
  }),
});

export const GetZellijVersion = defineCommand({
  summary: "Get the version of Zellij whose plugin API this is.",
  reply: { value: only(1, text) },
  run: () => ZELLIJ_VERSION,
});

export const SetTimeout = defineCommand({
  summary: "Get a `Timer` event after this many seconds.",
  payload: only(1, double),
  run(context, seconds) {
    if (!Number.isFinite(seconds)) throw invalid("A timeout is a number of seconds.");
    const count = context.perInstance(timerCount);
    if (count.pending >= MAX_TIMERS) throw invalid(`A plugin can have ${MAX_TIMERS} timers at a time.`);
    count.pending++;
    const start = performance.now();
    const cancel = context.session.scheduler.after(Math.max(1, seconds * 1000), () => {
      context.signal.removeEventListener("abort", cancel);
      count.pending--;
      context.send(Timer, (performance.now() - start) / 1000);
    });
    context.signal.addEventListener("abort", cancel);
  },
});

export const ShowCursor = defineCommand({
  summary: "Show the cursor at a place in this plugin's pane, or with no place hide it.",
  payload: only(1, optional(message({ x: [1, uint], y: [2, uint] }))),
  run: ({ self }, at) => self.showCursor(at),
});

export const SetSelfMouseSelectionSupport = defineCommand({
  summary: "Let the mouse select the text of this plugin's pane.",
  payload: only(1, bool),
  run({ pane }, selectsText) {
    pane.selectsText = selectsText;
  },
});

export const HideSelf = defineCommand({
  summary: "Take this plugin's pane out of sight. The plugin runs on.",
  run: (context) => isOpen(context) && rearrange(context, () => hidePane(context.session, context.pane)),
});

export const ShowSelf = defineCommand({
  summary: "Focus this plugin's pane. If it is out of sight, it comes back floating or tiled as asked.",
  payload: bool,
  run(context, floating) {
    const { session, client, pane } = context;
    if (isOpen(context)) rearrange(context, () => showPane(session, client, pane, { floating, focus: true }));
  },
});

export const CloseSelf = defineCommand({
  summary: "Close this plugin's pane and end the plugin.",
  run: (context) => isOpen(context) && rearrange(context, () => closeAnyPane(context.session, context.pane)),
});

export const PostMessageTo = defineCommand({
  summary: "Send a message to one of this plugin's workers.",
  payload: only(1, message({ name: [1, text], payload: [2, text], worker: [3, text] })),
  run: ({ self }, { worker, name, payload }) => self.postToWorker(worker, name, payload),
});

export const PostMessageToPlugin = defineCommand({
  summary: "Send this plugin a `CustomMessage`, as a worker does to answer.",
  payload: only(1, message({ name: [1, text], payload: [2, text] })),
  run: (context, custom) => context.send(CustomMessage, custom),
});

export const ReportCrash = defineCommand({
  summary: "End this plugin, and show the reason in its pane.",
  payload: text,
  run: ({ self }, reason) => self.crash(reason),
});

export const InterceptKeyPresses = defineCommand({
  summary: "Get every key of this client as `InterceptedKeyPress`, before bindings and panes.",
  permission: "InterceptInput",
  run: ({ self }) => self.interceptKeys(true),
});

export const ClearKeyPressesIntercepts = defineCommand({
  summary: "Let keys go their usual way again.",
  permission: "InterceptInput",
  run: ({ self }) => self.interceptKeys(false),
});
