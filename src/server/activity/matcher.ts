import { failed } from "../../base/errors.ts";
import { reasonOf } from "../../os/files/files.ts";
import type { Loop, Timer } from "../../os/loop/loop.ts";
import { RUNNING_EXECUTABLE } from "../../os/process/self.ts";
import type { Matcher } from "../../session/ports.ts";
import type { MatchRequest } from "./matcher-main.ts";

const MAX_MATCHERS = 200;
/** How long one batch of lines may take. An ordinary regex needs a few milliseconds. */
const BATCH_LIMIT_MS = 5000;

/** Runs a regex in a process of its own, since JavaScript's can take minutes over a line and cannot be interrupted. */
export class MatcherProcess implements Matcher {
  private readonly child: Bun.Subprocess;
  private readonly limit: Timer;
  private answer: PromiseWithResolvers<string | null> | undefined;

  /** `running` holds all of the session's, this one too until it stops. */
  constructor(
    loop: Loop,
    private readonly regex: RegExp,
    private readonly running: Set<MatcherProcess>,
  ) {
    if (this.running.size >= MAX_MATCHERS)
      throw failed(`A session waits for at most ${MAX_MATCHERS} regexes at once.`, "--text has no such limit.");
    this.limit = loop.timer(() => {
      this.answer?.reject(
        failed(`The regex was stopped after ${BATCH_LIMIT_MS / 1000} s of work.`, "Simplify it, or use --text."),
      );
    });
    try {
      this.child = Bun.spawn([RUNNING_EXECUTABLE, "--matcher"], {
        stdio: ["ignore", "ignore", "inherit"],
        argv0: "girih",
        cwd: "/",
        serialization: "json",
        ipc: ({ line }: { line: string | null }) => this.answer?.resolve(line),
      });
    } catch (error) {
      throw failed(`Cannot start a process for the regex: ${reasonOf(error)}.`);
    }
    this.running.add(this);
  }

  async firstMatch(text: string): Promise<string | null> {
    const { child, regex } = this;
    const answer = Promise.withResolvers<string | null>();
    const lost = (): void => this.answer?.reject(failed("The process that ran the regex has ended."));
    if (!this.answer) child.exited.then(lost);
    this.answer = answer;
    this.limit.setIn(BATCH_LIMIT_MS);
    if (child.exitCode !== null || child.signalCode !== null) lost();
    else child.send({ source: regex.source, flags: regex.flags, text } satisfies MatchRequest);
    return answer.promise.finally(() => this.limit.cancel());
  }

  stop(): void {
    this.running.delete(this);
    this.child.kill("SIGKILL");
  }
}
