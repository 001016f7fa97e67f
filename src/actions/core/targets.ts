// Chooses the pane or tab that an action acts on, and checks the `--if-*` guards against it.

import { invalid, UserError } from "../../base/errors.ts";
import { commandsOf } from "../../config/agents/declaration.ts";
import { cleanLabel } from "../../config/layouts/pane-attributes.ts";
import { PANE_STATES } from "../../protocol/info.ts";
import type { Caller } from "../../protocol/messages.ts";
import { activityOf } from "../../session/activity/activity.ts";
import { programName } from "../../session/activity/foreground.ts";
import { agentOf } from "../../session/agents/agent-of.ts";
import { focusedPane } from "../../session/focus/focus.ts";
import { activeTab, requirePane, requireTab, tabOf } from "../../session/lookup.ts";
import type { Client, Pane, Session, Tab } from "../../session/state.ts";
import { tabName } from "../../session/view/titles.ts";
import { type Args, type ArgValues, arg } from "./arg.ts";

const PANE_GUARDS = {
  ifPurpose: arg.text({ help: "Only if the pane has this purpose" }),
  ifUid: arg.text({ help: "Only if the pane has this uid" }),
  ifState: arg.choices(PANE_STATES)({ help: "Only if the pane is in one of these states" }),
  ifCommand: arg.text({ help: "Only if this is the name of the pane's foreground program" }),
};
const TAB_GUARDS = { ifTabName: arg.text({ help: "Only if the tab has this name" }) };

export const GUARDS = { ...PANE_GUARDS, ...TAB_GUARDS };

/** The values of the arguments that choose and guard a target. An action has those that suit it. */
export type Selectors = Partial<ArgValues<typeof GUARDS>> & {
  paneId?: string;
  panePurpose?: string;
  tabId?: number;
};

/** Whatever takes a pane's id also takes its purpose and the guards, and whatever takes a tab's id takes its guard. */
export function withSelectors(args: Args): Args {
  const { paneId, tabId } = args;
  if (paneId?.arity !== "one") return tabId ? { ...args, ...TAB_GUARDS } : args;
  const help = "Choose the pane by its purpose, in place of its id";
  const panePurpose = arg.text({ help, needs: paneId.needs, excludes: ["paneId", ...(paneId.excludes ?? [])] });
  return { ...args, paneId: { ...paneId, unless: "panePurpose" }, panePurpose, ...GUARDS };
}

function hasPurpose(pane: Pane, purpose: string): boolean {
  return (pane.attributes.purpose ?? "") === cleanLabel(purpose);
}

export function paneWithPurpose(session: Session, purpose: string): Pane {
  const found = Object.values(session.panes).filter((pane) => pane.attributes.purpose && hasPurpose(pane, purpose));
  if (found.length === 1) return found[0]!;
  const named = `the purpose ${JSON.stringify(cleanLabel(purpose))}`;
  if (found.length === 0)
    throw new UserError({ code: "not_found", message: `Session "${session.name}" has no pane with ${named}.` });
  throw new UserError({
    code: "conflict",
    message: `Several panes have ${named}: ${found.map(({ id }) => id).join(", ")}.`,
  });
}

/** The id of the pane that closed last with a purpose, unless an open one has it. */
export function closedWithPurpose(session: Session, purpose: string): string | undefined {
  if (Object.values(session.panes).some((pane) => hasPurpose(pane, purpose))) return undefined;
  return session.closedPanes.withPurpose(cleanLabel(purpose))?.id;
}

export function callersPane(caller: Caller | undefined): string {
  if (caller?.paneId !== undefined) return caller.paneId;
  throw invalid("--pane-id is required outside a pane of the session.");
}

export function targetPane(session: Session, client: Client, { paneId, tabId }: Selectors): Pane {
  const pane =
    paneId === undefined
      ? focusedPane(session, client, targetTab(session, client, { tabId }))
      : requirePane(session, paneId);
  if (pane) return pane;
  throw new UserError({ code: "not_found", message: "No pane in this tab can have the focus." });
}

export function targetTab(session: Session, client: Client, { paneId, tabId }: Selectors): Tab {
  if (paneId !== undefined) return tabOf(session, requirePane(session, paneId));
  return tabId === undefined ? activeTab(session, client) : requireTab(session, tabId);
}

function refuse(subject: string, property: string, actual: string | undefined, wanted: string): never {
  const message = `${subject} has the ${property} ${JSON.stringify(actual ?? "")}, not ${JSON.stringify(wanted)}. Nothing was done.`;
  throw new UserError({ code: "conflict", message });
}

/** The action runs in the same turn of the loop, so the session cannot change in between. */
export function checkGuards(session: Session, client: Client, selectors: Selectors): void {
  const { ifTabName, ifPurpose, ifUid, ifState, ifCommand } = selectors;
  if (ifTabName !== undefined) {
    const tab = targetTab(session, client, selectors);
    if (tabName(tab) !== ifTabName) refuse(`Tab ${tab.id}`, "name", tabName(tab), ifTabName);
  }
  if ((ifPurpose ?? ifUid ?? ifState ?? ifCommand) === undefined) return;
  const pane = targetPane(session, client, selectors);
  const subject = `Pane ${pane.id}`;
  if (ifPurpose !== undefined && !hasPurpose(pane, ifPurpose))
    refuse(subject, "purpose", pane.attributes.purpose, ifPurpose);
  if (ifUid !== undefined && pane.uid !== ifUid) refuse(subject, "uid", pane.uid, ifUid);
  const state = ifState && activityOf(session, pane).state;
  if (state && !ifState.includes(state)) refuse(subject, "state", state, ifState.join(" or "));
  if (ifCommand === undefined) return;
  const process = session.processes.inspect(pane);
  activityOf(session, pane, process);
  const agent = agentOf(session, pane);
  // An agent goes by its own name too, whatever runs it.
  const names = [...(agent ? [agent.kind, ...commandsOf(agent)] : []), programName(process?.worker.argv?.[0] ?? "")];
  if (!names.includes(ifCommand)) refuse(subject, "foreground program", names[0], ifCommand);
}
