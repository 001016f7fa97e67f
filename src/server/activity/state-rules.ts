import { failed } from "../../base/errors.ts";
import type { ConfigFile } from "../../config/config-file.ts";
import { kdlError } from "../../config/kdl/errors.ts";
import { parseStateRules, STATE_RULES_FILE, type StateRule } from "../../config/state-rules/rules.ts";
import type { RuleSubject } from "../../session/activity/rule-matching.ts";
import { FollowedFile, type FollowedFileServices } from "./followed-file.ts";
import { RuleBudget } from "./rule-budget.ts";

/** The user's state rules, read again whenever their file changes. */
export class StateRules {
  private rules: StateRule[] = [];
  /** Unset until the rules are first needed, which keeps reading and watching out of a session's start. */
  private file: FollowedFile | undefined;
  private readonly budget = new RuleBudget<StateRule>((rule) => {
    this.rules = this.rules.filter((other) => other !== rule);
    this.file?.complain(kdlError(rule.at, "This rule is too slow, and is off until the file is saved again."));
  });

  constructor(
    private readonly runtime: FollowedFileServices,
    private readonly changed: () => void,
  ) {}

  /** There are no rules until the file has been read, and then `changed` is called. */
  match(subject: RuleSubject): StateRule | undefined {
    this.file ??= new FollowedFile(this.runtime, STATE_RULES_FILE, (file) => this.adopt(file));
    return this.budget.find(this.rules, (rule) => subject.matches(rule));
  }

  close(): void {
    this.file?.close();
  }

  /** A file that does not parse leaves the last good rules. */
  private adopt(file: ConfigFile | undefined): void {
    const { rules, warnings } = parseStateRules(file);
    this.rules = rules;
    this.budget.reset();
    this.changed();
    if (warnings[0]) throw failed(warnings[0]);
  }
}
