// What a format is expanded for, and the same for each turn of a loop.

import { compareBytes, linkTo, locate, mayEnter, sessionsByName } from "../lookup.ts";
import type { Scope, TmuxServer } from "../model.ts";
import type { Loop } from "./syntax.ts";
import type { Subject } from "./variables/variable.ts";

export function subjectOf(server: TmuxServer, scope: Scope, isLastOfLoop = false): Subject {
  const named = scope.pane?.window ?? scope.link?.window ?? scope.window;
  const session =
    scope.session ?? scope.link?.session ?? (named ? locate(named.active)?.session : scope.client?.session);
  const link = scope.link ?? (named ? session && linkTo(session, named) : session?.current);
  const window = named ?? link?.window;
  const kind = scope.pane ? "pane" : named ? "window" : scope.session ? "session" : undefined;
  const { client, caller = client, buffer, mouse, variables } = scope;
  const pane = scope.pane ?? window?.active;
  return {
    server,
    kind,
    session,
    link,
    window,
    pane,
    client,
    caller,
    buffer,
    mouse,
    variables,
    isLastOfLoop,
    terminal: undefined,
    tty: undefined,
  };
}

interface Turn {
  scope: Scope;
  isCurrent: boolean;
  index: number;
  name: string;
  activeAt: number;
}

function unsortedTurns({ server, client, session, link, window }: Subject, over: Loop): Turn[] | undefined {
  switch (over) {
    case "S":
      return sessionsByName(server)
        .filter((each) => mayEnter(client, each))
        .map((each) => ({
          scope: { client, session: each },
          isCurrent: each === (client?.session ?? session),
          index: each.id,
          name: each.name,
          activeAt: each.activeAt,
        }));
    case "W":
      return session?.links.map((each) => ({
        scope: { client, session, link: each },
        isCurrent: each === session.current,
        index: each.index,
        name: each.window.name,
        activeAt: each.window.activeAt,
      }));
    case "P":
      return window?.panes.map((pane) => ({
        scope: { client, session, link, pane },
        isCurrent: pane === window.active,
        index: pane.id,
        name: "",
        activeAt: 0,
      }));
    case "L":
      return [...server.clients]
        .filter((each) => !each.session || mayEnter(client, each.session))
        .map((each, index) => ({
          scope: { client: each, session, link, pane: window?.active },
          isCurrent: each === client,
          index,
          name: each.name,
          activeAt: each.activeAt,
        }));
  }
}

/** Undefined if there is no session or window to go through. Panes are always in the order in which they were made. */
export function turnsOf(
  outer: Subject,
  over: Loop,
  flags: string,
): { subject: Subject; isCurrent: boolean }[] | undefined {
  const order = over === "P" ? "i" : ([..."int"].find((flag) => flags.includes(flag)) ?? "i");
  const turns = unsortedTurns(outer, over)?.sort((a, b) => {
    if (order === "i") return a.index - b.index;
    return (order === "t" ? b.activeAt - a.activeAt : 0) || compareBytes(a.name, b.name);
  });
  if (flags.includes("r")) turns?.reverse();
  const { server, caller, mouse, variables } = outer;
  return turns?.map(({ scope, isCurrent }, index) => ({
    subject: subjectOf(server, { ...scope, caller, mouse, variables }, index === turns.length - 1),
    isCurrent,
  }));
}
