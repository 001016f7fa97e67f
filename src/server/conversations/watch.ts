import type { ErrorDetails } from "../../base/errors.ts";
import { isResumable } from "../../config/agents/declaration.ts";
import type { FileRunner } from "../../os/files/file-workers.ts";
import type { Loop } from "../../os/loop/loop.ts";
import { activityOf } from "../../session/activity/activity.ts";
import { agentOf } from "../../session/agents/agent-of.ts";
import { markChanged } from "../../session/changes.ts";
import { settleClaims } from "../../session/conversations/claims.ts";
import type { EventBus, SessionEvent } from "../../session/events/bus.ts";
import type { ConversationPort, FoundConversation, ProcessInfo } from "../../session/ports.ts";
import type { Pane, PaneId, Session } from "../../session/state.ts";
import type { Log } from "../../storage/log.ts";
import type { TerminalPane } from "../panes/terminal-pane.ts";
import type { Tracker, TrackerServices } from "./tracker.ts";

export interface ConversationServices {
  readonly session: Session;
  readonly loop: Loop;
  readonly files: FileRunner;
  readonly log: Pick<Log, "warn">;
  readonly events: EventBus;
  readonly isEnding: boolean;
  readonly panes: { readonly terminals: ReadonlyMap<PaneId, Pick<TerminalPane, "inputTap" | "lines">> };
  readonly saver: { saveAtOnce(): void };
  /** The trackers of all the server's sessions, since agents in two of them may share a directory. */
  readonly server: { readonly conversationTrackers: Set<Tracker> };
  explain(error: unknown): ErrorDetails;
}

/** Gives each pane that runs an agent a `Tracker`. It works only after input and output, and never polls. */
export class ConversationWatch implements ConversationPort {
  private readonly trackers = new Map<Pane, Tracker>();
  private readonly starts = new WeakMap<Pane, number>();

  constructor(private readonly runtime: ConversationServices) {
    runtime.events.subscribe((event) => this.handle(event));
  }

  async find(pane: Pane): Promise<FoundConversation | undefined> {
    const tracker = this.currentTracker(pane);
    await tracker?.search();
    const { id, file } = (tracker && pane.conversation) ?? {};
    return id === undefined ? undefined : { id, transcript: file };
  }

  async report(pane: Pane, { id, transcript }: FoundConversation): Promise<boolean> {
    const tracker = this.currentTracker(pane);
    await tracker?.report(id, tracker.agent.resume.database ? undefined : transcript);
    return tracker !== undefined;
  }

  /** Brings every pane's conversation up to date. */
  async refresh(): Promise<void> {
    const panes = Object.values(this.runtime.session.panes).filter(({ activity }) => activity?.agent !== undefined);
    await Promise.all(panes.map((pane) => this.find(pane)));
  }

  private handle(event: SessionEvent): void {
    if (event.type === "pane_inspected") this.follow(event.pane, event.process)?.inspected();
    else if (event.type === "pane_state") this.stateChanged(event.pane);
    else if (event.type === "session_ended") for (const pane of this.trackers.keys()) this.forget(pane);
    else if (event.type === "pane_started") this.starts.set(event.pane, Date.now());
    else if (event.type === "pane_closed") this.forget(event.pane);
    else if (event.type === "pane_exited") {
      this.trackers.get(event.pane)?.ended();
      this.forget(event.pane);
    }
  }

  /** A query may find an agent, or its end, before the process watch does. */
  private stateChanged(pane: Pane): void {
    const isFollowed = pane.activity?.agent !== undefined || this.trackers.has(pane);
    const process = isFollowed ? this.runtime.session.processes.inspect(pane) : undefined;
    if (process) this.follow(pane, process)?.inspected();
  }

  private currentTracker(pane: Pane): Tracker | undefined {
    const { session } = this.runtime;
    const process = session.processes.inspect(pane);
    if (!process) return undefined;
    activityOf(session, pane, process);
    return this.follow(pane, process);
  }

  /** The tracker of the agent that has the pane's terminal, if one has. */
  private follow(pane: Pane, process: ProcessInfo): Tracker | undefined {
    const { session, panes, server, isEnding } = this.runtime;
    const agent = agentOf(session, pane);
    let tracker = this.trackers.get(pane);
    const terminal = (agent || tracker) && !isEnding ? panes.terminals.get(pane.id) : undefined;
    if (!terminal) return undefined;
    if (!agent || !isResumable(agent)) {
      terminal.inputTap = undefined;
      // A suspended agent keeps its tracker.
      if (!tracker || (tracker.job !== process.job && session.processes.jobExists(tracker.job))) return undefined;
      tracker.ended();
      this.forget(pane);
      return undefined;
    }
    if (tracker?.job !== process.job || tracker.agent !== agent) {
      this.forget(pane);
      const typedAt = terminal.lines && Date.now() - (performance.now() - terminal.lines.watch.inputAt);
      const startedAt = Math.round(Math.max(this.starts.get(pane) ?? 0, typedAt ?? 0));
      const { Tracker }: typeof import("./tracker.ts") = require("./tracker.ts");
      tracker = new Tracker(this.servicesForTracker(), pane, agent, process, startedAt);
      this.trackers.set(pane, tracker);
      server.conversationTrackers.add(tracker);
    }
    terminal.inputTap = tracker;
    return tracker;
  }

  private forget(pane: Pane): void {
    const tracker = this.trackers.get(pane);
    if (!tracker) return;
    const terminal = this.runtime.panes.terminals.get(pane.id);
    if (terminal) terminal.inputTap = undefined;
    tracker.close();
    this.trackers.delete(pane);
    this.runtime.server.conversationTrackers.delete(tracker);
  }

  private servicesForTracker(): TrackerServices {
    const { session, loop, files, log, saver, server } = this.runtime;
    return {
      ...{ session, loop, files },
      claimed: () => {
        const settled = settleClaims(server.conversationTrackers);
        for (const tracker of server.conversationTrackers) tracker.settle(settled.get(tracker));
      },
      changed: () => {
        markChanged(session);
        saver.saveAtOnce();
      },
      warn: (error) => log.warn(this.runtime.explain(error).message),
    };
  }
}
