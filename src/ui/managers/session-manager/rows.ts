import type { PaneActivity, SessionListing, SessionManifest } from "../../../plugins/api/session.ts";
import { needOf } from "../../../protocol/needs.ts";
import { List } from "../../kit/list.ts";
import { ago, counted } from "../../kit/wording.ts";

/** A session, or one of its tabs or panes. */
export interface Row {
  kind: "session" | "exited" | "tab" | "pane";
  name: string;
  live?: SessionManifest;
  tabPosition?: number;
  paneId?: string;
  label: string;
  activity: readonly PaneActivity[];
  contents: string;
  ageSeconds?: number;
}

function isAlarming({ state, attention }: PaneActivity): boolean {
  return state === "blocked" || attention;
}

function panesIn({ panes }: SessionManifest, position?: number): SessionManifest["panes"][number]["panes"] {
  return panes
    .filter(({ tabPosition }) => position === undefined || tabPosition === position)
    .flatMap((tab) => tab.panes)
    .filter(({ isSelectable, isHidden }) => isSelectable && !isHidden);
}

/** The manager's own pane is no place to go to, and should not be counted. */
export function withoutPane(session: SessionManifest, paneId: string): SessionManifest {
  const panes = session.panes.map((tab) => ({ ...tab, panes: tab.panes.filter((pane) => pane.paneId !== paneId) }));
  return { ...session, panes };
}

/** It has nothing in it but a session manager, and so ends when its user has chosen another. */
export function isWelcome(session: SessionManifest): boolean {
  const panes = session.panes.flatMap((tab) => tab.panes).filter(({ isSelectable }) => isSelectable);
  return (
    panes.length > 0 && panes.every(({ url = "" }) => /^((zellij|girih):session-manager|welcome-screen)$/.test(url))
  );
}

function sessionRow(live: SessionManifest): Row {
  const { name, tabs, clients, isCurrent, isSilent, activity, ageSeconds } = live;
  const parts = [counted(tabs.length, "tab"), counted(panesIn(live).length, "pane")];
  if (clients > Number(isCurrent)) parts.push(counted(clients, "client"));
  const contents = isSilent ? "" : parts.join(", ");
  return { kind: "session", name, live, label: name, activity, contents, ageSeconds };
}

/** Every tab, each followed by its panes. `labelOf` is given the tab's name and, for a pane, its title. */
function innerRows(live: SessionManifest, labelOf: (tab: string, pane?: string) => string): Row[] {
  return live.tabs.flatMap(({ name, tabId, position }): Row[] => {
    const tabName = live.labels?.tabs[tabId] ?? name;
    const place = { name: live.name, live, tabPosition: position };
    const panes = panesIn(live, position).map(({ paneId, title, exited }): Row => {
      const activity = live.activity.filter((each) => each.paneId === paneId);
      const contents = activity[0]?.message ?? (exited ? "exited" : "");
      return {
        ...place,
        kind: "pane",
        paneId,
        label: labelOf(tabName, live.labels?.panes[paneId] ?? title),
        activity,
        contents,
      };
    });
    const activity = panes.flatMap((pane) => pane.activity);
    return [
      { ...place, kind: "tab", label: labelOf(tabName), activity, contents: counted(panes.length, "pane") },
      ...panes,
    ];
  });
}

/** A closed session still shows the panes that are waiting for the user. */
export function treeRows(live: SessionManifest, isOpen: boolean): Row[] {
  const inner = isOpen
    ? innerRows(live, (tab, pane) => (pane === undefined ? `  ${tab}` : `    ${pane}`))
    : innerRows(live, (tab, pane) => `  ${tab} › ${pane}`).filter(
        ({ kind, activity }) => kind === "pane" && activity.some(needOf),
      );
  return [sessionRow(live), ...inner];
}

/** A filter reorders rows, so each says where it is. */
export function flatRows(live: SessionManifest, withInner: boolean): Row[] {
  const path = (...parts: (string | undefined)[]): string => [live.name, ...parts].join(" › ");
  return [sessionRow(live), ...(withInner ? innerRows(live, path) : [])];
}

/** The newest first. */
export function exitedRows({ exited }: SessionListing): Row[] {
  return exited
    .toSorted((a, b) => a.ageSeconds - b.ageSeconds)
    .map(({ name, ageSeconds }) => ({ kind: "exited", name, label: name, activity: [], contents: "", ageSeconds }));
}

function statusOf({ kind, live, activity }: Row): string {
  if (kind === "exited") return "exited";
  if (live?.isSilent) return "not answering";
  const tally = (word: string, counts: (each: PaneActivity) => boolean): string[] => {
    const { length } = activity.filter(counts);
    return length === 0 ? [] : [length === 1 ? word : `${length} ${word}`];
  };
  const urgent = [
    ...tally("blocked", ({ state }) => state === "blocked"),
    ...tally("done", ({ done }) => done),
    ...(activity.some(({ attention }) => attention) ? ["[!]"] : []),
  ];
  return [
    ...(kind === "session" && live?.isCurrent ? ["current"] : []),
    ...(urgent.length > 0 ? urgent : tally("working", ({ state }) => state === "working")),
  ].join(" ");
}

export function rowList(empty: string): List<Row> {
  return new List<Row>({
    columns: [
      {
        text: ({ label }) => label,
        tone: ({ kind }) => (kind === "session" ? "name" : kind === "tab" ? "accent" : "plain"),
      },
      {
        text: statusOf,
        tone: ({ kind, live, activity }) =>
          kind === "exited" ? "faint" : live?.isSilent || activity.some(isAlarming) ? "bad" : "good",
      },
      { text: ({ contents }) => contents },
      { text: ({ ageSeconds }) => (ageSeconds === undefined ? "" : `created ${ago(ageSeconds)}`), tone: "faint" },
    ],
    identity: ({ name, tabPosition, paneId }) => `${name}/${paneId ?? tabPosition}`,
    empty,
  });
}
