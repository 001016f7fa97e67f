import { chooseBranch, isRepeatable } from "../../config/keys/branches.ts";
import type { ModeKeys } from "../../config/keys/keymap.ts";
import { isActions, type Step, stepsOf } from "../../config/keys/sequences.ts";
import { bindingFor, type Key } from "../../input/key.ts";
import type { ActionCall } from "../../protocol/action-call.ts";
import { foregroundNames } from "../../session/activity/foreground-names.ts";
import { markChanged } from "../../session/changes.ts";
import { focusedPane } from "../../session/focus/focus.ts";
import { keysInForce } from "../../session/focus/prefix.ts";
import { isInSidebar } from "../../session/sidebar.ts";
import type { Client, Session } from "../../session/state.ts";
import type { Autolock } from "./autolock.ts";

/** As tmux's `repeat-time`. */
const REPEAT_MS = 500;

/** What a key comes to: the actions to run, a wait for the rest of a sequence, or nothing. */
export type Match = readonly ActionCall[] | "waiting" | undefined;

/** Looks up one client's keys, through sequences, conditions and repeats. An unbound key costs no system call. */
export class Bindings {
  /** The table whose repeatable keys still work without what led to it. */
  private repeat: { keys: ModeKeys; until: number } | undefined;

  constructor(
    private readonly runtime: { readonly session: Session },
    private readonly client: Client,
    private readonly autolock: Autolock,
  ) {}

  /** Whether the key would be taken, which decides where its release goes. */
  has(key: Key): boolean {
    const step = this.stepFor(key);
    return step !== undefined && (!isActions(step) || this.choose(step) !== undefined);
  }

  match(key: Key): Match {
    const { client, runtime, repeat } = this;
    this.repeat = undefined;
    const again = repeat && performance.now() < repeat.until ? bindingFor(repeat.keys, key) : undefined;
    if (repeat && again && isRepeatable(again)) return this.take(again, repeat.keys);
    if (!this.stepFor(key)) return undefined;
    // A program may have started since the last check, and the key may be meant for it.
    if (!client.sequence) this.autolock.check();
    const step = this.stepFor(key);
    if (!step) return undefined;
    if (isActions(step)) return this.take(step, keysInForce(client));
    client.sequence = { typed: [...(client.sequence?.typed ?? []), key], keys: step };
    markChanged(runtime.session);
    return "waiting";
  }

  /** Ends a sequence, and gives the keys that have been typed of it. */
  endSequence(): readonly Key[] {
    const { sequence } = this.client;
    if (!sequence) return [];
    this.client.sequence = undefined;
    markChanged(this.runtime.session);
    return sequence.typed;
  }

  private stepFor(key: Key): Step | undefined {
    return bindingFor(stepsOf(keysInForce(this.client)), key);
  }

  private take(calls: readonly ActionCall[], keys: ModeKeys): Match {
    const chosen = this.choose(calls);
    if (chosen && isRepeatable(calls)) this.repeat = { keys, until: performance.now() + REPEAT_MS };
    return chosen;
  }

  private choose(calls: readonly ActionCall[]): readonly ActionCall[] | undefined {
    let running: ReadonlySet<string> | undefined;
    return chooseBranch(calls, (programs) => {
      const names = running ?? this.runningNames();
      running = names;
      return programs.some((program) => names.has(program));
    });
  }

  private runningNames(): ReadonlySet<string> {
    const { session } = this.runtime;
    const pane = isInSidebar(this.client) ? undefined : focusedPane(session, this.client);
    const process = pane && session.processes.inspect(pane);
    return process ? foregroundNames(session, process) : new Set();
  }
}
