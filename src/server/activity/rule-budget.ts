/** A user's rules get this long for one pane. When they overrun it so many times, the slowest is given up. */
const MATCHING_MS = 20;
const MAX_OVERRUNS = 3;

/** Keeps users' patterns from holding up the loop. */
export class RuleBudget<Rule> {
  private overruns = 0;

  constructor(private readonly tooSlow: (rule: Rule) => void) {}

  /** The first rule that matches. Those that there is no time left for are not tried. */
  find(rules: readonly Rule[], matches: (rule: Rule) => boolean): Rule | undefined {
    let spent = 0;
    let slowest = { rule: rules[0], time: 0 };
    for (const rule of rules) {
      const start = threadMs();
      const isMatch = matches(rule);
      const time = threadMs() - start;
      if (time > slowest.time) slowest = { rule, time };
      spent += time;
      if (spent > MATCHING_MS) this.overran(slowest.rule!);
      if (isMatch || spent > MATCHING_MS) return isMatch ? rule : undefined;
    }
    return undefined;
  }

  reset(): void {
    this.overruns = 0;
  }

  private overran(slowest: Rule): void {
    if (++this.overruns < MAX_OVERRUNS) return;
    this.reset();
    this.tooSlow(slowest);
  }
}

/** Not the clock, by which a busy machine would make every rule look slow. */
function threadMs(): number {
  const { user, system } = process.threadCpuUsage();
  return (user + system) / 1000;
}
