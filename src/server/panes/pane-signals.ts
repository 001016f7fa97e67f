import type { ReportedState } from "../../protocol/info.ts";
import { MAX_PAYLOAD_LENGTH } from "../../protocol/nesting.ts";
import { askForAttention } from "../../session/activity/attention.ts";
import { isAtPrompt } from "../../session/activity/foreground.ts";
import { markChanged } from "../../session/changes.ts";
import type { Pane, Session } from "../../session/state.ts";
import type { ProgressKind, TerminalCallbacks } from "../../vt/callbacks.ts";
import type { Notifications } from "../alerts/notifications.ts";
import type { Nesting } from "../nesting/nesting.ts";
import type { PaneFolders } from "./pane-folders.ts";

const PROGRESS_STATES: Record<ProgressKind, ReportedState> = {
  none: "idle",
  normal: "working",
  error: "blocked",
  indeterminate: "working",
  paused: "blocked",
};

export type SignalHandlers = Pick<
  TerminalCallbacks,
  "directoryChanged" | "promptMarked" | "progressed" | "notified" | "relayNotification" | "guestSaid"
>;

/** Progress that came with no job in the foreground may be from a job that had just ended, so it is dropped. */
export function dropShellProgress({ signals }: Pane): void {
  if (signals?.progress?.fromShell) delete signals.progress;
}

export interface SignalServices {
  readonly session: Session;
  readonly notifications: Pick<Notifications, "send" | "relay">;
  readonly nesting: Pick<Nesting, "guestSaid">;
}

/** Handles programs' reports of their state. `foregroundJob` is undefined for text that no program printed. */
export function signalHandlers(
  { session, notifications, nesting }: SignalServices,
  pane: Pane,
  foregroundJob: () => number | undefined,
  folders: PaneFolders,
): SignalHandlers {
  return {
    directoryChanged(path, machine): void {
      folders.reported(pane, path, machine, foregroundJob());
      session.events.emit({ type: "pane_reported", pane });
    },

    promptMarked(mark, status): void {
      const job = foregroundJob();
      if (job === undefined) return;
      const last = pane.signals?.prompt?.mark;
      pane.signals ??= {};
      pane.signals.prompt = { mark, job };
      if (mark !== "D") return;
      dropShellProgress(pane);
      // Some shells also send D after an empty line, where no command has run.
      if (last === "A" || last === "B") return;
      // A command too brief to be seen working still counts for whoever waits for the pane to become idle again.
      if (pane.activity?.state === "idle" && pane.activity.source !== "report") {
        pane.activity.since = ++session.mark;
        markChanged(session);
      }
      session.events.emit({ type: "command_finished", pane, status });
    },

    progressed(kind): void {
      const job = foregroundJob();
      if (job === undefined) return;
      pane.signals ??= {};
      const last = pane.signals.progress;
      const process = last?.job === job ? undefined : session.processes.inspect(pane);
      const fromShell = process ? isAtPrompt(session, process) : last?.fromShell;
      pane.signals.progress = { state: PROGRESS_STATES[kind], job, fromShell };
    },

    guestSaid(payload): void {
      const job = foregroundJob();
      if (job !== undefined && payload.length <= MAX_PAYLOAD_LENGTH) nesting.guestSaid(pane, payload, job);
    },

    relayNotification(metadata, payload): void {
      if (foregroundJob() !== undefined) notifications.relay(pane, metadata, payload);
    },

    notified(title, body, wasRelayed): void {
      if (foregroundJob() === undefined) return;
      notifications.send(pane, title, body, wasRelayed);
      askForAttention(session, pane, "notification");
      session.events.emit({ type: "notification", pane, title, body });
    },
  };
}
