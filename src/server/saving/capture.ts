import { basename } from "node:path";
import { leadingClient } from "../../session/lookup.ts";
import { asCommandPane, foundCommand } from "../../session/panes/found-command.ts";
import { unlessRemoved, withHidden } from "../../session/panes/programs.ts";
import { specsOf } from "../../session/panes/specs.ts";
import type { SavedTabState } from "../../session/panes/tabs.ts";
import { isTemporary, specOf, tabSpecOf } from "../../session/panes/to-layout.ts";
import type { ProcessInfo } from "../../session/ports.ts";
import type { Pane, Session, Tab } from "../../session/state.ts";
import type { SavedPane, SavedSession, SavedTab } from "./format.ts";
import type { Startup } from "./startup.ts";

const OWN_NAMES = ["girih", "zellij"];
const TRANSIENT_COMMANDS = /^(action|ac|ka?|da?|(kill|delete|upgrade)-.*)$/;
const POWER_COMMANDS = ["reboot", "poweroff", "halt", "shutdown"];

/** Recent process inspections by pane, so that a save inspects each pane once. */
export type Processes = Map<Pane, ProcessInfo | undefined>;

/** A session at one moment. The panes' text and the discovery hook's output are added to the specs later. */
export interface Capture {
  saved: SavedSession;
  /** The pane that each spec of `saved` describes. */
  sources: Map<SavedPane, Pane>;
  processes: Processes;
}

/** Detects a command like `kill-session` or `reboot`. If it were saved, it would end the resurrected session. */
function endsSession([program = "", ...args]: readonly string[]): boolean {
  const isOwn = program === process.execPath || OWN_NAMES.includes(basename(program));
  if (isOwn) return args.some((word) => TRANSIENT_COMMANDS.test(word));
  const command = [program, ...args]
    .map((word) => basename(word))
    .find((word) => !/^(?:sudo|doas|systemctl|-.*)$/.test(word));
  return POWER_COMMANDS.includes(command ?? "");
}

/** Its prompt has not been sent yet, so it is kept. */
function isUnstartedAgent(session: Session, { program, held, conversation }: Pane): boolean {
  if (program.kind !== "command" || held !== "waiting" || conversation) return false;
  const { agentInArguments, asResumable }: typeof import("../../session/conversations/agent-command.ts") =
    require("../../session/conversations/agent-command.ts");
  return agentInArguments({ agents: session.agents.current().map(asResumable) }, program.argv) !== undefined;
}

function describePane(session: Session, pane: Pane, process: ProcessInfo | undefined): SavedPane {
  const spec = { ...specOf(session, pane, process), env: pane.env, unconfirmed: pane.unconfirmed };
  const conversation = pane.conversation && { ...pane.conversation, job: undefined, startedAt: undefined };
  if (pane.program.kind !== "shell")
    return {
      ...spec,
      conversation,
      isUnstarted: isUnstartedAgent(session, pane) || undefined,
    };
  const cwd = unlessRemoved(session.processes.folderOf(pane, process)) ?? pane.cwd;
  const found = endsSession(process?.foreground ?? []) ? undefined : foundCommand(session, pane, process);
  if (!found) return { ...spec, program: pane.program, cwd };
  const isFound = pane.offer !== undefined || pane.conversation?.job === process?.job;
  return {
    ...spec,
    ...asCommandPane(found, cwd),
    found: { ...found, cwd: unlessRemoved(found.cwd) },
    conversation: isFound ? conversation : undefined,
  };
}

function captureTab(session: Session, tab: Tab, { sources, processes }: Omit<Capture, "saved">): SavedTab {
  const describe = (pane: Pane): SavedPane => {
    const process = processes.getOrInsertComputed(pane, () => session.processes.inspect(pane));
    const spec = describePane(session, pane, process);
    sources.set(spec, pane);
    return spec;
  };
  const spec = tabSpecOf(session, leadingClient(session), tab, describe);
  const panes = specsOf(spec).map((each) => sources.get(each)!);
  const hidden: SavedTabState["hidden"] = [];
  for (const [place, top] of [...panes.entries()]) {
    let under = place;
    for (const pane of withHidden(session, top).slice(1)) {
      if (isTemporary(pane)) continue;
      hidden.push({ under, spec: describe(pane) });
      under = panes.push(pane) - 1;
    }
  }
  const { base, swaps, swap, synced, layoutCwd, floatingViewport, fullscreen } = tab;
  const enlarged = panes.findIndex(({ id }) => id === fullscreen?.paneId);
  const savedState: SavedTabState = {
    ...{ base, swaps, swap, synced, layoutCwd, floatingViewport, hidden },
    fullscreen: fullscreen && enlarged >= 0 ? { pane: enlarged, coversBars: fullscreen.coversBars } : undefined,
    numbers: panes.map(({ number }) => number),
  };
  return { ...spec, savedState };
}

export function capture(session: Session, startup: Startup, processes: Processes = new Map()): Capture {
  const found: Omit<Capture, "saved"> = { sources: new Map(), processes };
  const tabs = session.tabs.map((tab) => captureTab(session, tab, found));
  return { ...found, saved: { tabs, newTab: session.newTab, swaps: session.swaps, origin: session.cwd, startup } };
}
