import { failed, type UserError } from "../../base/errors.ts";
import type { Loop } from "../../os/loop/loop.ts";
import { runProgram } from "../../os/process/run.ts";
import { asCommandPane, type FoundCommand } from "../../session/panes/found-command.ts";
import { looksRetitled, quoteWords } from "../../session/panes/shell-text.ts";
import type { Pane, Session } from "../../session/state.ts";
import type { SavedPane } from "./format.ts";

/** The timeout for all hook runs of one save. It is short so that an ending session still has time to write. */
const HOOK_TIMEOUT_MS = 1000;
const MAX_HOOKS_AT_ONCE = 8;

/** What the hook reads: the typed line, or else the process's arguments. */
function hookInputOf({ text, argv = [] }: FoundCommand): string {
  return text ?? (looksRetitled(argv) ? argv.join(" ").trim() : quoteWords(argv));
}

/** A line derived from a process's arguments may lack part of what was typed, so it never gets `isSure`. */
function applyOutput(spec: SavedPane, found: FoundCommand, output: string): void {
  const cwd = found.cwd ?? spec.cwd;
  const changed = output ? { ...found, text: output, argv: undefined, cwd, isPlain: true } : undefined;
  Object.assign(spec, asCommandPane(changed ?? {}, cwd), { found: changed });
}

/** Runs `post_command_discovery_hook`, once for each command for as long as that command is running. */
export class DiscoveryHook {
  private script: string | undefined;
  private outputs = new Map<string, string>();

  constructor(
    private readonly loop: Loop,
    private readonly report: (error: UserError) => void,
  ) {}

  /** Puts the hook's commands into the specs. It returns a promise only if the hook has to be run. */
  apply(session: Session, sources: ReadonlyMap<SavedPane, Pane>): Promise<void> | undefined {
    const script = session.config.options.post_command_discovery_hook;
    const before = script === this.script ? this.outputs : undefined;
    const outputs = new Map<string, string>();
    Object.assign(this, { script, outputs });
    if (!script) return undefined;
    // A line that resurrection has put at the prompt has been through the hook already.
    const commands = [...sources].flatMap(([spec, pane]) =>
      spec.found && !pane.offer ? { spec, found: spec.found, input: hookInputOf(spec.found) } : [],
    );
    const uncached = new Set<string>();
    for (const { input } of commands) {
      const known = before?.get(input);
      if (known === undefined) uncached.add(input);
      else outputs.set(input, known);
    }
    const applyOutputs = (): void => {
      for (const { spec, found, input } of commands) {
        const output = outputs.get(input) ?? input;
        if (output !== input) applyOutput(spec, found, output);
      }
    };
    if (uncached.size === 0) return void applyOutputs();
    const waiting = [...uncached];
    const deadline = performance.now() + HOOK_TIMEOUT_MS;
    const work = async (): Promise<void> => {
      for (let next = waiting.pop(); next && performance.now() < deadline; next = waiting.pop()) {
        outputs.set(next, await this.runHook(session, script, next, Math.ceil(deadline - performance.now())));
      }
    };
    return Promise.all(Array.from({ length: MAX_HOOKS_AT_ONCE }, work)).then(applyOutputs);
  }

  /** A hook that fails leaves the command as it is. */
  private async runHook(session: Session, script: string, command: string, limitMs: number): Promise<string> {
    let line = "";
    const fault = await runProgram(this.loop, {
      argv: ["/bin/sh", "-c", script],
      cwd: session.cwd,
      env: { ...session.defaults.variables, ...session.config.env, RESURRECT_COMMAND: command },
      input: "",
      limitMs,
      printed: (text) => {
        line = text;
      },
    });
    if (fault === undefined) return line.trim();
    this.report(failed(`post_command_discovery_hook ${fault}.`));
    return command;
  }
}
