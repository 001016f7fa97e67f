import type { PaneInfo } from "../../src/protocol/info.ts";
import { eventually } from "../../test/support/eventually.ts";
import { idOf, isRunning, type Subject } from "./subject.ts";

/** Enough tabs that no single step closes them all, which would end the session. */
const LEAST_TABS = 4;
const MOST_TABS = 8;
const MOST_PANES = 60;

export function shellsOf({ panes }: Subject): PaneInfo[] {
  return panes.filter((pane) => pane.pid !== null && pane.terminal_command === null);
}

/** Each of these shells must still be running, in its pane. */
export function checkShells(subject: Subject, expected: readonly PaneInfo[]): void {
  const pids = new Map(subject.panes.map((pane) => [pane.uid, pane.pid]));
  const lost = expected.find(({ uid, pid }) => pids.get(uid) !== pid || !isRunning(pid!));
  if (lost) throw new Error(`The shell of ${idOf(lost)} was lost. Its pane was ${JSON.stringify(lost)}`);
}

export function checkLog({ home }: Subject): void {
  const log = home.log();
  const at = log.search(/^.*( ERROR |Internal error|\n\s+at )/m);
  if (at >= 0) throw new Error(`The log has an exception:\n${log.slice(at)}`);
}

/** Opens or closes tabs and panes to keep the session at a realistic size. */
export async function keepSizeRealistic(subject: Subject): Promise<void> {
  while (subject.tabs.length < LEAST_TABS) {
    await subject.run("new-tab", { layout: "default", noFocus: true });
    await subject.refresh();
  }
  if (subject.tabs.length <= MOST_TABS && subject.panes.length <= MOST_PANES) return;
  await subject.run("close-tab", { tabId: subject.tabs[0]!.tab_id });
  await subject.refresh();
  await keepSizeRealistic(subject);
}

/**
 * Hidden panes and background plugins outlive their tabs. Background plugins are not listed, but their ids only rise.
 */
async function closeUnseen(subject: Subject): Promise<void> {
  await subject.refresh();
  const hidden = subject.panes.filter((pane) => pane.is_suppressed);
  const bars = subject.panes.filter((pane) => pane.is_plugin && !pane.is_suppressed);
  const older = Array.from({ length: Math.min(...bars.map(({ id }) => id)) }, (_, id) => `plugin_${id}`);
  await subject.attempt({ name: "close-panes", args: { paneIds: [...hidden.map(idOf), ...older] } });
}

/**
 * Brings the session back to one new tab and no client, so that samples are comparable. On the way it checks that a
 * client still gets an echo, and that no closed pane has left its shell behind.
 */
export async function resetSession(subject: Subject): Promise<void> {
  for (const client of subject.clients) await subject.detach(client, "SIGTERM");
  await subject.endNeighbours();
  await subject.refresh();
  const old = subject.tabs;
  const client = await subject.attach(120, 40);
  await eventually(async () => ((await subject.run("list-clients")) as unknown[]).length === 1);
  await subject.run("new-tab", { layout: "default" });
  await subject.run("switch-mode", { mode: "locked" });
  for (const { tab_id } of old) await subject.run("close-tab", { tabId: tab_id });
  await closeUnseen(subject);
  await client.waitForPrompt();
  client.type("still here");
  await client.waitFor("$ still here");
  await subject.detach(client, "SIGTERM");
  const { shell } = subject.fixtures;
  await eventually(() => {
    const left = subject.home.processes().filter(({ command }) => command.includes(shell));
    if (left.length > 1) throw new Error(`Shells have outlived their panes: ${JSON.stringify(left)}`);
  });
  await subject.openNeighbours();
  await subject.refresh();
}
