import { kdlError } from "../config/kdl/errors.ts";
import { findConfig } from "../config/load.ts";
import { loadStateRules, type StateRule, stateRulesPath } from "../config/state-rules.ts";
import { BUNDLED_RULES } from "../config/state-rules-bundled.ts";
import { reasonOf } from "../os/files.ts";
import type { Timer } from "../os/loop.ts";
import { watchPaths } from "../os/watch.ts";
import { failed } from "../protocol/errors.ts";
import type { RuleSubject } from "../session/rule-matching.ts";
import type { Notice } from "../session/state.ts";
import { SAVE_SETTLES_MS } from "./saved-config.ts";
import type { Server } from "./server.ts";

/** The user's rules get this long for one pane. When they overrun it so many times, the slowest is set aside. */
const MATCHING_MS = 20;
const MAX_OVERRUNS = 3;

/** The user's state rules, read again whenever their file changes, and then the bundled ones. */
export class RuleBook {
  /** Unset until they are first needed, which keeps reading and watching out of a session's start. */
  private rules: StateRule[] | undefined;
  private overruns = 0;
  private notice: Notice | undefined;
  private stopWatching: (() => void) | undefined;
  private readonly saved: Timer;

  constructor(
    private readonly server: Server,
    changed: () => void,
  ) {
    this.saved = server.loop.timer(() => {
      this.read();
      changed();
    });
  }

  match(subject: RuleSubject): StateRule | undefined {
    return this.matchUsers(subject) ?? BUNDLED_RULES.find((rule) => subject.matches(rule));
  }

  private matchUsers(subject: RuleSubject): StateRule | undefined {
    let spent = 0;
    let slowest = { index: 0, time: 0 };
    for (const [index, rule] of (this.rules ?? this.read()).entries()) {
      const start = threadMs();
      const matches = subject.matches(rule);
      const time = threadMs() - start;
      if (time > slowest.time) slowest = { index, time };
      spent += time;
      if (spent > MATCHING_MS) this.overran(slowest.index);
      if (matches || spent > MATCHING_MS) return matches ? rule : undefined;
    }
    return undefined;
  }

  private overran(index: number): void {
    if (++this.overruns < MAX_OVERRUNS) return;
    this.overruns = 0;
    const at = this.rules?.splice(index, 1)[0]?.at;
    if (at) this.complain(kdlError(at, "This rule is too slow, and is off until the file is saved again."));
  }

  /** A reading that fails leaves the last good rules. */
  private read(): StateRule[] {
    const { folder } = findConfig(this.server.settings.kept().source.place);
    for (const client of this.server.session.clients) if (client.notice === this.notice) client.notice = undefined;
    this.server.sessionChanged();
    this.rules ??= [];
    // Watching again comes first, so that a change made while reading is not missed.
    if (folder) this.watch(stateRulesPath(folder));
    try {
      const { rules, warnings } = loadStateRules(folder);
      this.rules = rules;
      this.overruns = 0;
      if (warnings[0]) this.complain(failed(warnings[0]));
    } catch (error) {
      this.complain(error);
    }
    return this.rules;
  }

  private watch(path: string): void {
    try {
      const stop = watchPaths([path], () => this.saved.setIn(SAVE_SETTLES_MS));
      this.stopWatching?.();
      this.stopWatching = stop;
    } catch (error) {
      this.server.log.warn(`The state rules may not be reloaded when they change: ${reasonOf(error)}.`);
    }
  }

  private complain(error: unknown): void {
    const { server } = this;
    const { message } = server.explain(error);
    server.log.warn(message);
    this.notice = { level: "error", text: message.split("\n")[0]! };
    for (const client of server.session.clients) client.notice = this.notice;
    server.sessionChanged();
  }
}

/** Not the clock, by which a busy machine would make every rule look slow. */
function threadMs(): number {
  const { user, system } = process.threadCpuUsage();
  return (user + system) / 1000;
}
