// One `wait` over several panes. Each pane has a wait of its own, and the first that is met ends the others.

import { invalid, UserError } from "../../base/errors.ts";
import { list, optional, record, type Shape } from "../../base/shape.ts";
import type { Waited } from "../../protocol/events.ts";
import type { Matcher, MatchingPort } from "../ports.ts";
import type { PaneId, Session } from "../state.ts";
import { type Conditions, startWait, WAIT_CURSOR_FIELDS, type WaitCursor, type Waiter } from "./wait.ts";

const MAX_PANES = 1000;
/** A wait that fails says what became of this many of its panes. */
const MAX_REASONS = 5;

/** The first pane's cursor holds the others', so a wait for one pane has the cursor that it has always had. */
export type AnyCursor = WaitCursor & { others?: WaitCursor[] | undefined };

export const anyCursor: Shape<AnyCursor> = record<AnyCursor>({
  ...WAIT_CURSOR_FIELDS,
  others: optional(list(record<WaitCursor>(WAIT_CURSOR_FIELDS))),
});

export interface AnyWaiter extends Pick<Waiter, "signal" | "resumed"> {
  setCursor(cursor: AnyCursor): void;
}

function join([first, ...others]: readonly WaitCursor[]): AnyCursor {
  return others.length > 0 ? { ...first!, others } : first!;
}

export function startCursor(session: Session, paneIds: readonly PaneId[]): AnyCursor {
  if (paneIds.length > MAX_PANES) throw invalid(`A wait takes at most ${MAX_PANES} panes.`);
  return join([...new Set(paneIds)].map((paneId) => ({ paneId, startMark: session.mark })));
}

/** Has all the panes take turns at one matcher, since each is a process. It stops when `signal` is aborted. */
function sharedMatching(matching: MatchingPort, signal: AbortSignal): Waiter["matching"] {
  let matcher: Matcher | undefined;
  let last: Promise<unknown> = Promise.resolve();
  signal.addEventListener("abort", () => matcher?.stop());
  return {
    startMatcher(regex): Matcher {
      matcher ??= matching.startMatcher(regex);
      const shared = matcher;
      return {
        firstMatch(text): Promise<string | null> {
          const answer = last.then(() => (signal.aborted ? null : shared.firstMatch(text)));
          last = answer;
          return answer;
        },
        stop(): void {},
      };
    },
  };
}

/** These end one pane's wait, and leave the others a chance. */
function isOwnFailure(error: unknown): error is UserError {
  return error instanceof UserError && (error.details.code === "gone" || error.details.code === "timeout");
}

function allFailed(errors: readonly UserError[], { timeoutMs = 0 }: Conditions): UserError {
  if (errors.length === 1) return errors[0]!;
  const gone = errors.filter(({ code }) => code === "gone").slice(0, MAX_REASONS);
  const hint = gone.map(({ message }) => message).join("\n") || undefined;
  if (errors.some(({ details }) => details.code === "timeout")) {
    const message = `The wait for ${errors.length} panes timed out after ${timeoutMs / 1000} s.`;
    return new UserError({ code: "timeout", message, hint });
  }
  const message = `None of the ${errors.length} panes can satisfy the wait any more.`;
  return new UserError({ code: "gone", message, hint });
}

/** Resolves with the first condition that any pane meets. It fails once no pane can meet one. */
export async function waitForAny(
  session: Session,
  { others = [], ...first }: AnyCursor,
  conditions: Conditions,
  waiter: AnyWaiter,
): Promise<Waited> {
  const cursors = [first, ...others];
  const outcome = Promise.withResolvers<Waited>();
  const errors: UserError[] = [];
  const fail = (error: unknown): void => {
    if (!isOwnFailure(error)) outcome.reject(error);
    else if (errors.push(error) === cursors.length) outcome.reject(allFailed(errors, conditions));
  };
  const ending = new AbortController();
  const signal = AbortSignal.any([waiter.signal, ending.signal]);
  let hasStarted = false;
  // Each wait updates its own cursor in place.
  const setCursor = (): void => {
    if (hasStarted) waiter.setCursor(join(cursors));
  };
  const each = { signal, resumed: waiter.resumed, setCursor, matching: sharedMatching(session.matching, signal) };
  // A pane that cannot be waited for throws here, which fails the wait whatever the panes before it have found.
  outcome.promise.catch(() => {});
  try {
    for (const cursor of cursors) startWait(session, cursor, conditions, each).then(outcome.resolve, fail);
    hasStarted = true;
    setCursor();
    return await outcome.promise;
  } finally {
    ending.abort();
  }
}
