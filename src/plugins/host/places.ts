// The sessions and folders as one client's finder sees them, for as long as it is open.

import { subfolderNames } from "../../os/files/files.ts";
import { NOT_FOUND, runProgram } from "../../os/process/run.ts";
import { withVariables } from "../../os/process/variables.ts";
import type { SessionEntry } from "../../protocol/directory.ts";
import { paneIdOf } from "../../protocol/info.ts";
import { selectablePanes } from "../../session/lookup.ts";
import type { Session } from "../../session/state.ts";
import { paneLabel, tabLabel } from "../../session/view/labels.ts";
import { homeFolder } from "../../storage/paths.ts";
import type { PluginContext } from "../api/define.ts";
import { observeUntil } from "../api/observing.ts";
import type { PlacePane, PlaceSession, PlacesView } from "../api/places.ts";
import { othersThan } from "./other-sessions.ts";

const MAX_FOLDERS = 2000;
const ZOXIDE_LIMIT_MS = 5000;

function ownSession(session: Session): PlaceSession {
  const panes = session.tabs.flatMap((tab) =>
    selectablePanes(session, tab).map((pane): PlacePane => {
      const { id, activity, usedAt = 0 } = pane;
      const state = activity?.agent ? activity.state : undefined;
      const [title, folder] = [paneLabel(session, pane), pane.lastCwd ?? pane.cwd];
      return { id, title, tabId: tab.id, tab: tabLabel(session, tab), folder, state, usedAt };
    }),
  );
  return { name: session.name, status: "current", folder: session.cwd, panes };
}

function otherSession({ name, version, panes, labels, usage }: SessionEntry): PlaceSession {
  return {
    name,
    status: version === null ? "silent" : "running",
    folder: usage?.folder,
    panes: panes
      .filter((pane) => pane.is_selectable && !pane.is_suppressed)
      .map((pane) => ({
        id: paneIdOf(pane),
        title: labels?.panes[paneIdOf(pane)] ?? pane.title,
        tabId: pane.tab_id,
        tab: labels?.tabs[pane.tab_id] ?? pane.tab_name,
        folder: usage?.pane_folders?.[pane.uid],
        state: pane.agent ? pane.state : undefined,
        usedAt: usage?.used_at[pane.uid] ?? 0,
      })),
  };
}

/** It runs in a process of its own, since it looks at every folder that it lists. */
async function askZoxide({ services, pane }: PluginContext): Promise<Pick<PlacesView, "folders" | "folderProblem">> {
  let output = "";
  const fault = await runProgram(services.loop, {
    argv: ["zoxide", "query", "--list"],
    cwd: "/",
    env: services.environmentOf(pane),
    input: "",
    limitMs: ZOXIDE_LIMIT_MS,
    printed(text): void {
      output = text;
    },
  });
  if (fault !== undefined)
    return { folders: [], folderProblem: fault === NOT_FOUND ? "zoxide is not installed." : `zoxide ${fault}` };
  // What follows the last newline is nothing, or a path that was cut short.
  const lines = output.split("\n").slice(0, -1);
  return { folders: lines.filter((line) => line.startsWith("/")).slice(0, MAX_FOLDERS), folderProblem: undefined };
}

function isConfinedClient({ watching, isWeb }: PluginContext["client"]): boolean {
  return watching || isWeb === true;
}

/** Keys that are typed ahead wait until `show` has the names. */
export function listSubfolders(context: PluginContext, folder: string, show: (names: string[]) => void): void {
  const { client, services, signal } = context;
  if (isConfinedClient(client)) return;
  const listed = services.files.run(folder, subfolderNames, folder, MAX_FOLDERS).then(
    (names) => signal.aborted || show(names),
    // The path can still be typed in full, and opening it then says what is wrong.
    () => undefined,
  );
  services.holdInput(client, listed);
}

/** Calls back at once and after each change, until the plugin ends. */
export function followPlaces(context: PluginContext, show: (view: PlacesView) => void): void {
  const { session, client, services, signal } = context;
  const { directory } = services;
  const isConfined = isConfinedClient(client);
  const home = withVariables(session.defaults.variables, homeFolder);
  const summaries = new WeakMap<SessionEntry, PlaceSession>();
  let zoxide: Awaited<ReturnType<typeof askZoxide>> = { folders: [], folderProblem: undefined };
  let shown: PlacesView | undefined;
  const update = (): void => {
    if (signal.aborted || session.tabs.length === 0) return;
    const { live, exited } = isConfined ? { live: [], exited: [] } : directory.listing;
    const sessions = [
      ownSession(session),
      ...othersThan(session, live).map((entry) => summaries.getOrInsertComputed(entry, otherSession)),
      ...exited.map(({ name }): PlaceSession => ({ name, status: "exited", folder: undefined, panes: [] })),
    ];
    const view = {
      sessions,
      ...zoxide,
      home,
      isConfined,
      trail: client.trail ?? [],
      lastSession: services.lastSessionOf(client),
    };
    if (Bun.deepEquals(view, shown)) return;
    shown = view;
    show(view);
  };
  observeUntil(session, signal, ({ type }) => type === "session_changed" && update());
  update();
  if (isConfined) return;
  const listed = Promise.withResolvers<void>();
  directory.follow(() => {
    update();
    if (directory.isComplete) listed.resolve();
  }, signal);
  if (directory.isComplete) listed.resolve();
  const asked = askZoxide(context).then((answer) => {
    zoxide = answer;
    update();
  }, services.report);
  // Someone who types ahead means the whole list.
  services.holdInput(client, Promise.all([listed.promise, asked]));
}
