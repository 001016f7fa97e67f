import type { PaneSpec } from "../../config/layout.ts";
import type { Loop } from "../../os/loop.ts";
import { runProgram } from "../../os/run.ts";
import { failed, type UserError } from "../../protocol/errors.ts";
import type { Session } from "../../session/state.ts";

/** For all the commands of one save together. It leaves an ending server the time to write. */
const HOOK_LIMIT_MS = 1000;
const MAX_HOOKS_AT_ONCE = 8;

/** Splits at white space, except within an argument of `original` that the hook has left as it was. */
export function argvOfAnswer(line: string, original: readonly string[]): readonly string[] {
  // A program that has retitled itself has all its words in the first argument.
  if (line.trim() === original.join(" ").trim() && !/^[^/]*\s/.test(original[0] ?? "")) return original;
  const phrases = original.slice(1).filter((word) => /\S\s+\S/.test(word));
  const kept = phrases.sort((a, b) => b.length - a.length).map((phrase) => `${RegExp.escape(phrase)}(?!\\S)|`);
  return line.match(new RegExp(`${kept.join("")}\\S+`, "g")) ?? [];
}

/** Runs `post_command_discovery_hook`, once for each command for as long as that command is running. */
export class DiscoveryHook {
  private script: string | undefined;
  private answers = new Map<string, readonly string[]>();

  constructor(
    private readonly loop: Loop,
    private readonly report: (error: UserError) => void,
  ) {}

  /** Puts the hook's commands into the specs. It returns a promise only if the hook has to be run. */
  apply(session: Session, specs: readonly PaneSpec[]): Promise<void> | undefined {
    const script = session.config.options.post_command_discovery_hook;
    const before = script === this.script ? this.answers : undefined;
    const answers = new Map<string, readonly string[]>();
    Object.assign(this, { script, answers });
    if (!script) return undefined;
    const asked = new Map<string, readonly string[]>();
    const commands = specs.map(({ program }) => (program.kind === "command" ? program.argv : []));
    for (const argv of commands) {
      const key = JSON.stringify(argv);
      const known = before?.get(key);
      if (known) answers.set(key, known);
      else asked.set(key, argv);
    }
    const settle = (): void => {
      for (const [index, spec] of specs.entries()) {
        const argv = answers.get(JSON.stringify(commands[index])) ?? commands[index]!;
        spec.program = argv.length > 0 ? { kind: "command", argv } : { kind: "shell" };
      }
    };
    if (asked.size === 0) return void settle();
    const waiting = [...asked];
    const deadline = performance.now() + HOOK_LIMIT_MS;
    const work = async (): Promise<void> => {
      for (let next = waiting.pop(); next && performance.now() < deadline; next = waiting.pop()) {
        answers.set(next[0], await this.ask(session, script, next[1], Math.ceil(deadline - performance.now())));
      }
    };
    return Promise.all(Array.from({ length: MAX_HOOKS_AT_ONCE }, work)).then(settle);
  }

  /** A hook that fails leaves the command as it is. */
  private async ask(
    session: Session,
    script: string,
    argv: readonly string[],
    limitMs: number,
  ): Promise<readonly string[]> {
    let line = "";
    const fault = await runProgram(this.loop, {
      argv: ["/bin/sh", "-c", script],
      cwd: session.cwd,
      env: { ...process.env, ...session.config.env, RESURRECT_COMMAND: argv.join(" ") },
      input: "",
      limitMs,
      printed: (text) => {
        line = text;
      },
    });
    if (fault === undefined) return argvOfAnswer(line, argv);
    this.report(failed(`post_command_discovery_hook ${fault}.`));
    return argv;
  }
}
