import { type ArgValues, arg, checkArgs, toMilliseconds } from "../../actions/core/arg.ts";
import { UserError } from "../../base/errors.ts";
import { deferred } from "../../base/timeout.ts";
import { requireCondition, type Waited } from "../../protocol/events.ts";
import { paneIdOf } from "../../protocol/info.ts";
import { callerIn } from "../../rpc/caller.ts";
import { NoAnswer } from "../../rpc/client.ts";
import { setDeadline, setLongTimeout } from "../../rpc/deadline.ts";
import { type Call, notAnswering, readEvents } from "./call.ts";
import type { Member } from "./members.ts";
import { readPaneFilter } from "./panes.ts";

const TIMEOUT_ARGS = { timeout: arg.duration({ help: "" }) };
const SNAPSHOT_GRACE_MS = 500;
/** These end the wait for one pane, and leave the others. */
const PANE_OUTCOMES: readonly string[] = ["gone", "not_found", "no_session", "timeout"];

/** Waits for each chosen pane, as the sessions' events tell of them. The first to meet a condition ends the call. */
export async function waitInAll(call: Call): Promise<void> {
  const [isChosen, { timeout: given, ...conditions }] = readPaneFilter(call.args);
  const { timeout } = checkArgs(TIMEOUT_ARGS, { timeout: given }) as ArgValues<typeof TIMEOUT_ARGS>;
  requireCondition(conditions);
  const timeoutMs = timeout === undefined ? undefined : toMilliseconds(timeout);
  const startedAt = performance.now();
  const silent = new Set<string>();
  /** What has to settle before the call may time out: waits for panes, and the snapshots that start them. */
  const pending = new Set<Promise<unknown>>();
  const track = (work: Promise<unknown>): void => {
    pending.add(work);
    void work.finally(() => pending.delete(work));
  };
  const timeLeft = (): number | undefined =>
    timeoutMs && Math.max(0, Math.ceil(startedAt + timeoutMs - performance.now()));

  const waitFor = async (member: Member, paneId: string, since: number | undefined): Promise<void> => {
    const left = timeLeft();
    const args = { ...conditions, paneId, since, timeout: left === undefined ? undefined : `${left}ms` };
    try {
      const waited = (await member.client.request({ name: "wait", args })) as Waited;
      call.resolve({ ...waited, session: member.name });
    } catch (error) {
      if (error instanceof NoAnswer) silent.add(member.name);
      else if (!(error instanceof UserError && PANE_OUTCOMES.includes(error.code))) call.reject(error);
    }
  };

  const serve = async (member: Member): Promise<void> => {
    const { paneId, paneUid } = callerIn(member.name);
    let ownPane = paneUid === undefined ? paneId : undefined;
    const waits = new Map<string, Promise<void>>();
    const consider = (id: string, purpose: string | null, since?: number): void => {
      // The caller's own pane would match the echo of its command line.
      const isWanted = isChosen ? isChosen(id, purpose) : id.startsWith("terminal_") && id !== ownPane;
      if (!isWanted || waits.has(id)) return;
      waits.set(
        id,
        waitFor(member, id, since).finally(() => waits.delete(id)),
      );
      track(waits.get(id)!);
    };
    const snapshot = deferred<void>();
    track(snapshot.promise);
    const { name } = member;
    silent.add(name);
    const seen = (): void => {
      silent.delete(name);
      snapshot.resolve();
    };
    await readEvents(member, {}, (event) => {
      if (event.event === "snapshot") {
        const own = event.panes.find(({ uid }) => uid === paneUid);
        if (own) ownPane = paneIdOf(own);
        for (const pane of event.panes) consider(paneIdOf(pane), pane.purpose, member.isNew ? 0 : undefined);
        seen();
      } else if ("pane_id" in event && event.event !== "pane_closed" && timeLeft() !== 0) {
        // A new pane may pass through a state before its wait arrives.
        consider(event.pane_id, event.purpose, event.event === "pane_opened" ? event.mark : undefined);
      }
    }).finally(seen);
    // A session's last pane may have met the condition as the session ended.
    await Promise.all(waits.values());
  };

  const members = call.members({
    serve,
    silent(name): void {
      silent.add(name);
      call.warn(`${notAnswering([name])} It is waited for once it does.`);
    },
  });
  members.watch();
  await members.findRunning();
  if (timeoutMs === undefined) return;
  const timeOut = (): void => {
    const message = `The wait timed out after ${timeoutMs / 1000} s.${silent.size > 0 ? ` ${notAnswering(silent)}` : ""}`;
    call.reject(new UserError({ code: "timeout", message }));
  };
  await new Promise<void>((resolve) => call.defer(setLongTimeout(timeLeft() ?? 0, resolve)));
  // Each wait has a deadline of its own, which this one follows, but a snapshot has none.
  call.defer(setDeadline(SNAPSHOT_GRACE_MS, timeOut));
  while (pending.size > 0) await Promise.all(pending);
  timeOut();
}
