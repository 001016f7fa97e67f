import { invalid } from "../../../base/errors.ts";
import { ZELLIJ_VERSION } from "../../../protocol/zellij-version.ts";
import { closeAnyPane, hidePane, showPane } from "../../../session/panes/background.ts";
import { reconcile } from "../../../session/session.ts";
import { defineCommand, type PluginContext } from "../define.ts";
import * as events from "../events/index.ts";
import { CustomMessage, Timer } from "../events/own.ts";
import { PERMISSION_NAMES } from "../permissions.ts";
import { bool, choice, converted, double, list, message, only, optional, type Shape, text, uint } from "../shape.ts";
import { pluginId } from "../shapes.ts";

// What a plugin does to itself.

const MAX_TIMERS = 1000;
const timerCounts = new WeakMap<PluginContext, number>();

const eventNames = only(
  1,
  only(
    1,
    converted(
      list(uint),
      // A plugin may know of events that we do not.
      (numbers) => Object.entries(events).flatMap(([name, { wire }]) => (numbers.includes(wire[0]) ? name : [])),
      (names: readonly string[]) =>
        names.map((name) => {
          const event = Object.entries(events).find(([known]) => known === name)?.[1];
          if (event) return event.wire[0];
          throw invalid(`There is no event named ${JSON.stringify(name)}.`);
        }),
    ) as Shape<readonly (keyof typeof events)[]>,
  ),
);

/** For what no action does: a plugin may be in no tab. */
function rearrange({ session }: PluginContext, change: () => void): void {
  if (session.tabs.length === 0) return;
  change();
  reconcile(session);
}

function isOpen({ session, pane }: PluginContext): boolean {
  return pane.id in session.panes || session.background?.includes(pane) === true;
}

export const Subscribe = defineCommand({
  summary: "Ask for events. One that tells a state is sent at once.",
  wire: [0, 2],
  payload: eventNames,
  run: ({ self }, names) => self.subscribe(names),
});

export const Unsubscribe = defineCommand({
  summary: "Stop events.",
  wire: [1, 3],
  payload: eventNames,
  run: ({ self }, names) => self.unsubscribe(names),
});

export const RequestPluginPermissions = defineCommand({
  summary: "Ask the user for permissions. `PermissionRequestResult` has the answer, and other events wait for it.",
  wire: [66, 38],
  payload: only(1, list(choice(PERMISSION_NAMES))),
  run: ({ self }, permissions) => self.requestPermissions(permissions),
});

export const GetPluginIds = defineCommand({
  summary: "Get this plugin's id, its client's, the server's process id and the folder behind `/host`.",
  wire: [3],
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
  wire: [4],
  reply: { value: only(1, text) },
  run: () => ZELLIJ_VERSION,
});

export const SetTimeout = defineCommand({
  summary: "Get a `Timer` event after this many seconds.",
  wire: [12, 12],
  payload: only(1, double),
  run(context, seconds) {
    if (!Number.isFinite(seconds)) throw invalid("A timeout is a number of seconds.");
    const count = timerCounts.get(context) ?? 0;
    if (count >= MAX_TIMERS) throw invalid(`A plugin can have ${MAX_TIMERS} timers at a time.`);
    timerCounts.set(context, count + 1);
    const start = performance.now();
    const cancel = context.session.scheduler.after(Math.max(1, seconds * 1000), () => {
      context.signal.removeEventListener("abort", cancel);
      timerCounts.set(context, timerCounts.get(context)! - 1);
      context.send(Timer, (performance.now() - start) / 1000);
    });
    context.signal.addEventListener("abort", cancel);
  },
});

export const SetSelectable = defineCommand({
  summary: "Say whether this plugin's pane can have the focus. A bar's cannot.",
  wire: [2, 4],
  payload: bool,
  run: ({ self }, selectable) => self.setSelectable(selectable),
});

export const ShowCursor = defineCommand({
  summary: "Show the cursor at a place in this plugin's pane, or with no place hide it.",
  wire: [169, 119],
  payload: only(1, optional(message({ x: [1, uint], y: [2, uint] }))),
  run: ({ self }, at) => self.showCursor(at),
});

export const SetSelfMouseSelectionSupport = defineCommand({
  summary: "Let the mouse select the text of this plugin's pane.",
  wire: [137, 107],
  payload: only(1, bool),
  run({ pane }, selectsText) {
    pane.selectsText = selectsText;
  },
});

export const HideSelf = defineCommand({
  summary: "Take this plugin's pane out of sight. The plugin runs on.",
  wire: [16],
  run: (context) => isOpen(context) && rearrange(context, () => hidePane(context.session, context.pane)),
});

export const ShowSelf = defineCommand({
  summary: "Focus this plugin's pane. If it is out of sight, it comes back floating or tiled as asked.",
  wire: [17, 16],
  payload: bool,
  run(context, floating) {
    const { session, client, pane } = context;
    if (isOpen(context)) rearrange(context, () => showPane(session, client, pane, { floating, focus: true }));
  },
});

export const CloseSelf = defineCommand({
  summary: "Close this plugin's pane and end the plugin.",
  wire: [85],
  run: (context) => isOpen(context) && rearrange(context, () => closeAnyPane(context.session, context.pane)),
});

export const PostMessageTo = defineCommand({
  summary: "Send a message to one of this plugin's workers.",
  wire: [14, 14],
  payload: only(1, message({ name: [1, text], payload: [2, text], worker: [3, text] })),
  run: ({ self }, { worker, name, payload }) => self.postToWorker(worker, name, payload),
});

export const PostMessageToPlugin = defineCommand({
  summary: "Send this plugin a `CustomMessage`, as a worker does to answer.",
  wire: [15, 15],
  payload: only(1, message({ name: [1, text], payload: [2, text] })),
  run: (context, custom) => context.send(CustomMessage, custom),
});

export const ReportCrash = defineCommand({
  summary: "End this plugin, and show the reason in its pane.",
  wire: [65, 37],
  payload: text,
  run: ({ self }, reason) => self.crash(reason),
});

export const InterceptKeyPresses = defineCommand({
  summary: "Get every key of this client as `InterceptedKeyPress`, before bindings and panes.",
  permission: "InterceptInput",
  wire: [143],
  run: ({ self }) => self.interceptKeys(true),
});

export const ClearKeyPressesIntercepts = defineCommand({
  summary: "Let keys go their usual way again.",
  permission: "InterceptInput",
  wire: [144],
  run: ({ self }) => self.interceptKeys(false),
});
