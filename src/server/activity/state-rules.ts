import type { ErrorDetails } from "../../base/errors.ts";
import { failed } from "../../base/errors.ts";
import { candidateFolders, configIn } from "../../config/find.ts";
import { kdlError } from "../../config/kdl/errors.ts";
import { BUNDLED_RULES } from "../../config/state-rules/bundled.ts";
import {
  parseStateRules,
  type RulesFile,
  readRulesFile,
  type StateRule,
  stateRulesPath,
} from "../../config/state-rules/rules.ts";
import { reasonOf } from "../../os/files/files.ts";
import type { WatchServices } from "../../os/files/path-follower.ts";
import { PathFollower } from "../../os/files/path-follower.ts";
import { withVariables } from "../../os/process/variables.ts";
import type { RuleSubject } from "../../session/activity/rule-matching.ts";
import { markChanged } from "../../session/changes.ts";
import type { Notice, Session } from "../../session/state.ts";
import type { Log } from "../../storage/log.ts";
import type { Settings } from "../settings/settings.ts";

/** The user's rules get this long for one pane. When they overrun it so many times, the slowest is set aside. */
const MATCHING_MS = 20;
const MAX_OVERRUNS = 3;

export interface StateRuleServices extends WatchServices {
  readonly session: Session;
  readonly log: Log;
  readonly settings: Pick<Settings, "kept">;
  explain(error: unknown): ErrorDetails;
}

/** The user's state rules, read again whenever their file changes, and then the bundled ones. */
export class StateRules {
  /** Unset until they are first needed, which keeps reading and watching out of a session's start. */
  private rules: StateRule[] | undefined;
  private overruns = 0;
  private notice: Notice | undefined;
  private file: RulesFile | undefined;
  private follower: PathFollower | undefined;

  constructor(
    private readonly runtime: StateRuleServices,
    private readonly changed: () => void,
  ) {}

  match(subject: RuleSubject): StateRule | undefined {
    return this.matchUsers(subject) ?? BUNDLED_RULES.find((rule) => subject.matches(rule));
  }

  close(): void {
    this.follower?.close();
  }

  private matchUsers(subject: RuleSubject): StateRule | undefined {
    let spent = 0;
    let slowest = { index: 0, time: 0 };
    for (const [index, rule] of (this.rules ?? this.follow()).entries()) {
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

  /** There are no rules until the file has been read, and then `changed` is called. */
  private follow(): StateRule[] {
    const { place } = this.runtime.settings.kept().source;
    const folders = withVariables(this.runtime.session.defaults.variables, () => candidateFolders(place));
    // A config file that comes or goes changes which folders are looked in.
    const paths = folders.flatMap((folder) => [stateRulesPath(folder), configIn(folder)]);
    const refresh = async (trouble: unknown): Promise<void> => {
      if (trouble) this.runtime.log.warn(`The state rules may not be reloaded when they change: ${reasonOf(trouble)}`);
      try {
        this.adopt(await this.runtime.files.run(paths[0]!, readRulesFile, place));
      } catch (error) {
        this.complain(error);
      }
    };
    if (paths.length > 0) this.follower = new PathFollower(this.runtime, { paths: () => paths, refresh });
    void this.follower?.refreshNow();
    this.rules = [];
    return this.rules;
  }

  /** A file that does not parse leaves the last good rules. */
  private adopt(file: RulesFile | undefined): void {
    if (!this.notice && Bun.deepEquals(file, this.file)) return;
    this.file = file;
    for (const client of this.runtime.session.clients) if (client.notice === this.notice) client.notice = undefined;
    this.notice = undefined;
    markChanged(this.runtime.session);
    const { rules, warnings } = parseStateRules(file);
    this.rules = rules;
    this.overruns = 0;
    this.changed();
    if (warnings[0]) this.complain(failed(warnings[0]));
  }

  private complain(error: unknown): void {
    const { runtime } = this;
    const { message } = runtime.explain(error);
    runtime.log.warn(message);
    this.notice = { level: "error", text: message.split("\n")[0]! };
    for (const client of runtime.session.clients) client.notice = this.notice;
    markChanged(runtime.session);
  }
}

/** Not the clock, by which a busy machine would make every rule look slow. */
function threadMs(): number {
  const { user, system } = process.threadCpuUsage();
  return (user + system) / 1000;
}
