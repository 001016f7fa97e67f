import { UserError } from "../protocol/errors.ts";
import type { Eventual } from "../protocol/eventual.ts";
import type { Pane } from "../session/state.ts";
import { type Arg, arg } from "./arg.ts";
import type { Context } from "./define.ts";

/** Each flag waits for a run whose status it accepts, or else until the pane closes. */
const CONDITIONS = {
  blocking: { until: "the pane closes", accepts: () => false },
  blockUntilExit: { until: "the command ends", accepts: () => true },
  blockUntilExitSuccess: { until: "a run of the command succeeds", accepts: (status) => status === 0 },
  blockUntilExitFailure: { until: "a run of the command fails", accepts: (status) => status !== 0 },
} satisfies Record<string, { until: string; accepts(status: number): boolean }>;

type Flag = keyof typeof CONDITIONS;
export type Blocking = Partial<Record<Flag, boolean | undefined>>;

export const BLOCKING_FLAGS = Object.keys(CONDITIONS) as Flag[];

export function blockingArgs<Name extends Flag>(
  names: readonly Name[],
  needs?: readonly string[],
): Record<Name, Arg<boolean | undefined>> {
  const entries = names.map((name) => {
    const help = `Wait until ${CONDITIONS[name].until}, and exit with the command's status`;
    return [name, arg.flag({ excludes: names.filter((other) => other !== name), needs, help })];
  });
  return Object.fromEntries(entries);
}

/** The exit status that a flag waits for in a pane that has just opened. Undefined if no flag was given. */
export function awaitStatus({ session, exchange }: Context, pane: Pane, flags: Blocking): Eventual<number | undefined> {
  const flag = BLOCKING_FLAGS.find((name) => flags[name]);
  if (!flag) return undefined;
  const { program } = pane;
  const outcome = Promise.withResolvers<number>();
  let last: number | null = null;
  const finish = (): void => {
    stopObserving();
    if (last !== null) outcome.resolve(last);
    else outcome.reject(new UserError({ code: "gone", message: `Pane ${pane.id} closed before its command ended.` }));
  };
  const ended = (status: number | null, neverStarted = false): void => {
    // A shell that the user has dropped to is not the command.
    if (status === null || pane.program !== program) return;
    last = status;
    // A command that could not start would keep a script waiting for somebody to notice.
    if (neverStarted || CONDITIONS[flag].accepts(status)) finish();
  };
  const stopObserving = session.host.observe((happening) => {
    if (happening.type === "exited" && happening.pane === pane)
      ended(happening.status, last === null && happening.failure !== undefined);
    else if (happening.type === "closing" && happening.pane === pane) finish();
  });
  exchange?.signal.addEventListener("abort", finish, { once: true });
  return outcome.promise;
}
