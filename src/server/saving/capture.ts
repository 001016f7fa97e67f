import { basename } from "node:path";
import type { PaneSpec } from "../../config/layout.ts";
import type { ProcessInfo } from "../../session/host.ts";
import { leadingClient } from "../../session/lookup.ts";
import { withHidden } from "../../session/programs.ts";
import { isTemporary, specOf, tabSpecOf } from "../../session/snapshot.ts";
import { specsOf } from "../../session/specs.ts";
import type { Pane, Session, Tab } from "../../session/state.ts";
import type { Standing } from "../../session/tabs.ts";
import type { SavedSession, SavedTab } from "./format.ts";
import { innerShellFolder } from "./shell-folder.ts";

const OWN_NAMES = ["girih", "zellij"];
const PASSING_COMMANDS = /^(action|ac|ka?|da?|(kill|delete|upgrade)-.*)$/;

/** A session at one moment. Its panes' text and the hook's commands are still to be put into the specs. */
export interface Capture {
  saved: SavedSession;
  /** The pane that each spec of `saved` describes. */
  sources: Map<PaneSpec, Pane>;
  /** The specs whose command was found running in a shell. */
  discovered: PaneSpec[];
}

/** The panes that have been inspected a moment ago. */
export type Processes = ReadonlyMap<Pane, ProcessInfo | undefined>;

/** Such as the `kill-session` that caused this save, and would end the session again. */
function isOwnErrand([program = "", ...args]: readonly string[]): boolean {
  const isOwn = program === process.execPath || OWN_NAMES.includes(basename(program));
  return isOwn && args.some((word) => PASSING_COMMANDS.test(word));
}

function captureTab(
  session: Session,
  tab: Tab,
  { sources, discovered }: Omit<Capture, "saved">,
  processes: Processes,
): SavedTab {
  const describe = (pane: Pane): PaneSpec => {
    const process = processes.get(pane) ?? session.host.inspect(pane);
    const spec = specOf(session, pane, process);
    sources.set(spec, pane);
    if (pane.program.kind !== "shell") return spec;
    spec.cwd = innerShellFolder(session, pane, process) ?? spec.cwd;
    if (spec.program.kind !== "command") return spec;
    if (isOwnErrand(spec.program.argv)) spec.program = pane.program;
    else discovered.push(spec);
    return spec;
  };
  const spec = tabSpecOf(session, leadingClient(session), tab, describe);
  const panes = specsOf(spec).map((each) => sources.get(each)!);
  const hidden: Standing["hidden"] = [];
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
  const standing: Standing = {
    ...{ base, swaps, swap, synced, layoutCwd, floatingViewport, hidden },
    fullscreen: fullscreen && enlarged >= 0 ? { pane: enlarged, coversBars: fullscreen.coversBars } : undefined,
    numbers: panes.map(({ number }) => number),
  };
  return { ...spec, standing };
}

export function capture(session: Session, processes: Processes = new Map()): Capture {
  const found: Omit<Capture, "saved"> = { sources: new Map(), discovered: [] };
  const tabs = session.tabs.map((tab) => captureTab(session, tab, found, processes));
  return { ...found, saved: { tabs, newTab: session.newTab, swaps: session.swaps, origin: session.cwd } };
}
