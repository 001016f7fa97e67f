import { markChanged } from "../../session/changes.ts";
import type { SessionEvent } from "../../session/events/bus.ts";
import type { ProcessInfo } from "../../session/ports.ts";
import type { Pane, Session } from "../../session/state.ts";
import type { GitBranches } from "./git-branches.ts";

/** The panes whose branch is shown somewhere. */
function needsBranch({ activity, unseenTurn }: Pane): boolean {
  return activity?.agent !== undefined || activity?.source === "report" || unseenTurn !== undefined;
}

/** Keeps `gitBranch` current in a session's panes that need it, as they change directory and as branches change. */
export class PaneBranches {
  private readonly followed = new Map<Pane, { folder: string; stop(): void }>();

  constructor(
    private readonly session: Session,
    private readonly branches: Pick<GitBranches, "follow">,
  ) {
    session.events.subscribe((event) => this.handle(event));
  }

  private handle(event: SessionEvent): void {
    if (event.type === "pane_inspected") this.review(event.pane, event.process);
    else if (event.type === "panes_changed") {
      // A pane that is followed is inspected after its output, which is soon enough to see it change directory.
      for (const pane of event.panes) if (!this.followed.has(pane) || !needsBranch(pane)) this.review(pane);
    } else if (event.type === "pane_closed") this.forget(event.pane);
    else if (event.type === "session_ended") for (const pane of this.followed.keys()) this.forget(pane);
  }

  private review(pane: Pane, inspected?: ProcessInfo): void {
    const isNeeded = needsBranch(pane) && !this.session.eventLog.hasEnded;
    const folder = isNeeded ? (inspected ?? this.session.processes.inspect(pane))?.worker.cwd : undefined;
    // A process that is ending has no directory.
    if (isNeeded && (folder === undefined || folder === this.followed.get(pane)?.folder)) return;
    this.forget(pane);
    if (folder === undefined) this.setBranch(pane, undefined);
    else this.followed.set(pane, { folder, stop: this.branches.follow(folder, (name) => this.setBranch(pane, name)) });
  }

  private setBranch(pane: Pane, branch: string | undefined): void {
    if (pane.gitBranch === branch) return;
    pane.gitBranch = branch;
    markChanged(this.session);
  }

  private forget(pane: Pane): void {
    this.followed.get(pane)?.stop();
    this.followed.delete(pane);
  }
}
