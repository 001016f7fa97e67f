import type { Pane } from "../model.ts";

export interface PaneMemory {
  cwd?: string | undefined;
  attentionAt?: number | undefined;
  endedAt?: number | undefined;
}

/** What events have said and the session's state does not hold. The next server needs it so as not to say it again. */
export interface DifferMemory {
  clients: number[];
  panes: Record<string, PaneMemory>;
}

/** What the rest of the program may ask of differ.ts. */
export interface Differ {
  /** Rises whenever `memory` would give something new. */
  readonly memoryRevision: number;
  memory(): DifferMemory;
  /** Takes over from an earlier server, before the first `reconcile`. What the session holds then causes no events. */
  restore(memory: DifferMemory | undefined): void;
  /** The mark at which a pane came to want the attention that it wants now. */
  attentionAt(pane: Pane): number | undefined;
  /** The mark at which a held pane's program ended. */
  endedAt(pane: Pane): number | undefined;
}
