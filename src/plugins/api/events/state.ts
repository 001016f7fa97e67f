import { bool, choice, list, message, only, optional, text, uint } from "../../../protocol/shape.ts";
import { focusedPane } from "../../../session/focus/focus.ts";
import { isPlugin } from "../../../session/lookup.ts";
import type { Pane } from "../../../session/state.ts";
import { actionOrNothing } from "../action.ts";
import { defineEvent } from "../define.ts";
import { paneContents, paneContentsOf, paneManifests, paneManifestsOf } from "../info.ts";
import { keybinds, keybindsOf } from "../keybinds.ts";
import { modeInfo, modeInfoOf } from "../mode.ts";
import { observeUntil } from "../observing.ts";
import { pairs, paneId } from "../shapes.ts";

const REPORT_INTERVAL_MS = 100;

export const InitialKeybinds = defineEvent({
  summary: "The client's keybindings, at first and when they change. `ModeUpdate` then leaves them out.",
  payload: only(1, keybinds),
  state: ({ client }) => keybindsOf(client.config.keys),
});

export const ModeUpdate = defineEvent({
  summary: "The client's mode, keybindings, theme and settings.",
  permission: "ReadApplicationState",
  payload: modeInfo,
  isOwn: true,
  state: (context) => modeInfoOf(context.session, context.client, !context.isSubscribed(InitialKeybinds)),
});

export const PaneUpdate = defineEvent({
  summary: "The panes of each tab.",
  permission: "ReadApplicationState",
  payload: only(1, paneManifests),
  state: ({ session }) => paneManifestsOf(session),
});

export const ActivePaneScroll = defineEvent({
  summary: "How far the focused pane is scrolled up, and how far it could be. Both are absent at the bottom.",
  permission: "ReadApplicationState",
  payload: message({ position: [1, optional(uint)], total: [2, optional(uint)] }),
  state({ session, client }) {
    const pane = focusedPane(session, client);
    return (pane && session.paneRuntime.screenOf(pane)?.scroll) ?? {};
  },
});

export const HostTerminalThemeChanged = defineEvent({
  summary: "Whether the client's terminal is dark or light, once that is known.",
  payload: only(1, choice(["dark", "light"])),
  state({ client }) {
    if (client.dark === undefined) return undefined;
    return client.dark ? "dark" : "light";
  },
});

export const PaneRenderReport = defineEvent({
  summary: "The text in view of the terminal panes in which it has changed, at most ten times a second.",
  permission: "ReadPaneContents",
  payload: only(1, list(message({ paneId: [1, paneId], contents: [2, paneContents] }))),
  watch({ session }, emit, signal): void {
    const reported = new WeakMap<Pane, number | bigint>();
    const printed = new Set<Pane>();
    let hasChanged = true;
    let cancel: (() => void) | undefined;
    const report = (): void => {
      const panes = Object.values(session.panes).filter((pane) => !isPlugin(pane) && (hasChanged || printed.has(pane)));
      [cancel, hasChanged] = [undefined, false];
      printed.clear();
      const changed = panes.flatMap((pane) => {
        const screen = session.paneRuntime.screenOf(pane);
        if (!screen) return [];
        const contents = paneContentsOf(screen);
        const hash = Bun.hash(JSON.stringify(contents));
        if (reported.get(pane) === hash) return [];
        reported.set(pane, hash);
        return [{ paneId: pane.id, contents }];
      });
      if (changed.length > 0) emit(changed);
    };
    cancel = session.scheduler.after(0, report);
    signal.addEventListener("abort", () => cancel?.());
    observeUntil(session, signal, (event) => {
      if (event.type === "pane_output") printed.add(event.pane);
      else if (event.type === "session_changed") hasChanged = true;
      else return;
      cancel ??= session.scheduler.after(REPORT_INTERVAL_MS, report);
    });
  },
});

export const ListClients = defineEvent({
  summary: "The attached clients, in answer to the command of this name.",
  payload: only(
    1,
    list(message({ clientId: [1, uint], paneId: [2, paneId], command: [3, text], isCurrent: [4, bool] })),
  ),
});

export const ActionComplete = defineEvent({
  summary: "An action given to `RunAction` has succeeded or failed. If it opened a pane, this names it.",
  payload: message({ action: [1, actionOrNothing], paneId: [2, optional(paneId)], context: [3, pairs] }),
});

export const CopyToClipboard = defineEvent({
  summary: "The client has copied text, and this is where it went.",
  permission: "ReadApplicationState",
  payload: choice(["command", "primary", "system"]),
  watch(context, emit, signal): void {
    observeUntil(context.session, signal, (event) => {
      if (event.type === "text_copied" && event.client === context.client) emit(event.destination);
    });
  },
});

export const SystemClipboardFailure = defineEvent({
  summary: "The client's text could not be copied.",
  permission: "ReadApplicationState",
  watch(context, emit, signal): void {
    observeUntil(context.session, signal, (event) => {
      if (event.type === "copy_failed" && event.client === context.client) emit(undefined);
    });
  },
});
