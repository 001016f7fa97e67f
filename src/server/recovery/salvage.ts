// What a server falls back on when programs are running that the checkpoint does not account for.

import { fstatSync, readdirSync, statSync } from "node:fs";
import { defaultLayout } from "../../config/layouts/default-layout.ts";
import { OPTIONS } from "../../config/options/options.ts";
import { system } from "../../os/ffi/system.ts";
import { isSameFile } from "../../os/files/stats.ts";
import type { Descriptors } from "../../os/ipc/passing.ts";
import { ownVariables } from "../../os/process/caller-defaults.ts";
import { clampWindow } from "../../protocol/messages.ts";
import { registerPane } from "../../session/lookup.ts";
import { specsOf } from "../../session/panes/specs.ts";
import { openTab } from "../../session/panes/tabs.ts";
import type { Pane, Session } from "../../session/state.ts";
import { homeFolder, runtimeFolder } from "../../storage/paths.ts";
import { readSaved } from "../settings/config-source.ts";
import type { Checkpoint } from "./checkpoint-reader.ts";
import type { PtyOwner } from "./messages.ts";

const LOCK_SUFFIX = ".lock";

/** Returns the name of the session whose lock file is among these descriptors. */
export function lockedName(descriptors: Descriptors): string | undefined {
  const held = [...descriptors.values()].map((fd) => fstatSync(fd));
  const folder = runtimeFolder();
  const isHeld = (file: string): boolean =>
    held.some((stats) => isSameFile(stats, statSync(`${folder}/${file}`, { throwIfNoEntry: false })));
  return readdirSync(folder)
    .find((file) => file.endsWith(LOCK_SUFFIX) && isHeld(file))
    ?.slice(0, -LOCK_SUFFIX.length);
}

/** Stands in for a checkpoint that cannot be used: a session with no tabs yet. Its config is read later, off the loop. */
export function emptyCheckpoint(name: string): Checkpoint {
  const { newTab, swaps } = defaultLayout();
  const source = { place: {}, cwd: homeFolder(), flags: {} };
  const view = { tabId: 0, focus: {} };
  return {
    state: {
      name,
      createdAt: Date.now(),
      cwd: source.cwd,
      panes: {},
      tabs: [],
      newTab,
      swaps,
      frameStyle: OPTIONS.pane_frame_style.default,
      next: { terminal: 0, plugin: 0, tab: 0 },
      defaults: { variables: ownVariables() },
      environment: {},
      // The current time is larger than any mark that a script can have seen.
      mark: Date.now(),
    },
    settings: { source, saved: readSaved({ ...source, place: { clean: true } }), startLayers: [] },
    clients: [{ id: 0, view, mode: "normal", size: clampWindow(undefined), group: [], marking: false }],
    pids: {},
    dropped: [],
  };
}

export function terminalNumber(id: string): number {
  return Number(id.slice("terminal_".length));
}

/** A pane for a running program of which nothing else is known. It has no place until `openPlainTab`. */
export function plainPane(session: Session, { pid, pane: known }: PtyOwner): Pane {
  const { next } = session;
  const id = known?.id ?? `terminal_${next.terminal}`;
  next.terminal = Math.max(next.terminal, terminalNumber(id) + 1);
  const pane: Pane = {
    id,
    uid: known?.uid ?? crypto.randomUUID(),
    tabId: next.tab,
    program: { kind: "shell" },
    cwd: system.directoryOf(pid) ?? session.cwd,
    attributes: {},
    number: 1,
    selectable: true,
    focusedAt: 0,
  };
  registerPane(session, pane);
  return pane;
}

/** Each such pane gets a tab of its own, where there is always room. */
export function openPlainTab(session: Session, pane: Pane): void {
  const { newTab: spec, swaps } = defaultLayout();
  const running = specsOf(spec).map(({ program }) => (program.kind === "shell" ? pane : undefined));
  openTab(session, { spec, swaps, running, cwd: session.cwd, size: session.headlessClient.size });
}
