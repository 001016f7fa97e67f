import { failed } from "../../base/errors.ts";
import type { Loop } from "../../os/loop/loop.ts";
import { runProgram } from "../../os/process/run.ts";
import { type Alert, summarizeAlerts } from "../../protocol/alerts.ts";
import { mostUrgentFirst } from "../../protocol/needs.ts";
import type { Client, Session } from "../../session/state.ts";
import type { Log } from "../../storage/log.ts";
import { commandEnvironment } from "../panes/launch.ts";

const LIMIT_MS = 30_000;
/** For each session. Alerts that come meanwhile are merged into the next run. */
const MAX_RUNNING = 4;
/** Each pane has one place among them, and beyond this the oldest is dropped. */
const MAX_WAITING = 1000;

export interface NotifyCommandServices {
  readonly session: Session;
  /** The command may outlive the session, and must still be timed out. */
  readonly server: { readonly loop: Loop };
  readonly log: Pick<Log, "warn" | "error">;
  tell(client: Client, error: unknown): void;
}

/** One object, which has the keys of the most urgent alert, so that a simple command need not know of bursts. */
function inputFor(shown: readonly Alert[]): string {
  const alerts = shown.map(({ labels: _, ...alert }) => alert);
  const { title, body } = summarizeAlerts(alerts);
  return `${JSON.stringify({ ...alerts[0], summary: title, body, events: alerts })}\n`;
}

/** Runs a session's `notify_command`. What panes have said reaches it only on its standard input. */
export class NotifyCommand {
  /** By uid. */
  private readonly waiting = new Map<string, Alert>();
  private running = 0;

  constructor(private readonly runtime: NotifyCommandServices) {}

  add(alerts: readonly Alert[]): void {
    for (const alert of alerts) {
      this.waiting.set(alert.uid, alert);
      if (this.waiting.size > MAX_WAITING) this.waiting.delete(this.waiting.keys().next().value!);
    }
    this.runWaiting();
  }

  private runWaiting(): void {
    if (this.running >= MAX_RUNNING) return;
    const alerts = [...this.waiting.values()].sort(mostUrgentFirst);
    const script = this.runtime.session.config.options.notify_command;
    this.waiting.clear();
    if (!script || alerts.length === 0) return;
    this.running++;
    this.run(script, alerts)
      .catch((error: unknown) => this.runtime.log.error(error))
      .finally(() => {
        this.running--;
        this.runWaiting();
      });
  }

  private async run(script: string, alerts: readonly Alert[]): Promise<void> {
    const { runtime } = this;
    const { session } = runtime;
    const fault = await runProgram(runtime.server.loop, {
      argv: ["/bin/sh", "-c", script],
      cwd: session.cwd,
      env: commandEnvironment(session),
      input: inputFor(alerts),
      limitMs: LIMIT_MS,
    });
    if (fault === undefined) return;
    const error = failed(`notify_command ${fault}.`);
    runtime.log.warn(error.message);
    for (const client of session.clients) runtime.tell(client, error);
  }
}
