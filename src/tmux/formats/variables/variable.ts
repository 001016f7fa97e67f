import type { PaneTty } from "../../../session/ports.ts";
import type { Terminal } from "../../../vt/terminal.ts";
import { isValid } from "../../lookup.ts";
import type { Scope, Target, TmuxServer } from "../../model.ts";

/** A scope with all that follows from it filled in. */
export interface Subject extends Scope {
  server: TmuxServer;
  /** The narrowest thing that the scope itself named. */
  kind: "session" | "window" | "pane" | undefined;
  isLastOfLoop: boolean;
  /** The pane's, once a variable has needed them. */
  terminal: Terminal | undefined;
  tty: PaneTty | undefined;
}

/** A boolean is shown as 1 or 0. Undefined means that there is no such variable here. */
export type Value = string | number | boolean | undefined;

export interface Variable {
  summary: string;
  read(subject: Subject): Value;
  /** The two halves of `read`, for lists: what it describes, such as a session, and its value for that. */
  pick?(subject: Subject): unknown;
  describe?(thing: unknown, subject: Subject): Value;
  /** A program in a pane can choose its value. See ../pane-text.ts. */
  isPaneText?: boolean;
}

export type Variables = Readonly<Record<string, Variable>>;

type Declare<Thing> = (summary: string, read: (thing: Thing, subject: Subject) => Value) => Variable;

/** Makes a way to declare variables that exist wherever `pick` finds something. */
export function variablesOf<Thing>(pick: (subject: Subject) => Thing | undefined): Declare<Thing> {
  return (summary, read) => ({
    summary,
    pick,
    describe: read,
    read(subject): Value {
      const thing = pick(subject);
      return thing === undefined ? undefined : read(thing, subject);
    },
  });
}

export const ofServer = variablesOf(({ server }) => server);
export const ofClient = variablesOf(({ client }) => client);
export const ofSession = variablesOf(({ session }) => session);
export const ofLink = variablesOf(({ link }) => link);
export const ofWindow = variablesOf(({ window }) => window);
export const ofPane = variablesOf(({ pane }) => pane);

export function paneText(variable: Variable): Variable {
  return { ...variable, isPaneText: true };
}

/** For one that a command or a hook gives in `Scope.variables`. */
export function given(summary: string): Variable {
  return { summary, read: () => undefined };
}

/** The mark lapses when its pane or its window leaves the place where it was marked. */
export function markedOf(server: TmuxServer): Target | undefined {
  return server.marked && isValid(server, server.marked) ? server.marked : undefined;
}

export function seconds(milliseconds: number | undefined): number | undefined {
  return milliseconds === undefined ? undefined : Math.floor(milliseconds / 1000);
}

/** An empty list is no variable at all. */
export function listOf(things: readonly { name: string }[]): string | undefined {
  return things.map(({ name }) => name).join(",") || undefined;
}

export function textOf(value: Value): string | undefined {
  if (typeof value === "string" || value === undefined) return value;
  return typeof value === "number" ? `${value}` : value ? "1" : "0";
}
