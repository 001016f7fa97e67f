// Finds where a client is to switch to, and which client is to switch. `Attachment.switchTo` then moves it.

import { failed } from "../../base/errors.ts";
import type { Eventual } from "../../base/eventual.ts";
import { describeSession } from "../../directory/sessions.ts";
import type { FileWorkers } from "../../os/files/file-workers.ts";
import { afterOn } from "../../os/loop/after.ts";
import type { Loop } from "../../os/loop/loop.ts";
import { isProgramSide } from "../../os/process/pty.ts";
import type { TtyIdentity } from "../../os/process/tty.ts";
import type { ActionCall } from "../../protocol/action-call.ts";
import type { Attach, SwitchTarget } from "../../protocol/messages.ts";
import { paneUidIn } from "../../protocol/pane-variables.ts";
import { focusedPane } from "../../session/focus/focus.ts";
import { paneWithUid } from "../../session/lookup.ts";
import type { PaneId, Session } from "../../session/state.ts";
import { isSaved, savesFolder } from "../../storage/saves.ts";
import type { PtyProcess } from "../panes/pane-backend.ts";
import type { AttachedClient } from "./attached-client.ts";

/** A session, and the PTYs of its panes. */
export interface SessionPtys {
  readonly session: Session;
  readonly panes: { readonly terminals: ReadonlyMap<PaneId, { readonly running: PtyProcess | undefined }> };
}

export interface LookupServices {
  readonly server: { find(name: string): { readonly session: Session } | undefined };
  readonly session: Session;
  readonly loop: Loop;
  readonly files: FileWorkers;
}

function isPaneOn({ panes }: SessionPtys, id: PaneId, tty: TtyIdentity): boolean {
  const master = panes.terminals.get(id)?.running?.master;
  return master !== undefined && isProgramSide(master, tty);
}

/** Whether a client runs in one of the session's panes, and so would show itself without end. */
export function runsInside(runtime: SessionPtys, { env, tty }: Pick<Attach, "env" | "tty">): boolean {
  if (env.GIRIH === undefined) return false;
  const { session } = runtime;
  const uid = paneUidIn(env);
  if (uid === undefined ? env.ZELLIJ_SESSION_NAME === session.name : paneWithUid(session, uid)) return true;
  return tty !== undefined && runtime.panes.terminals.keys().some((id) => isPaneOn(runtime, id, tty));
}

/**
 * The client whose focus is on the shell pane with this terminal, or of several the last to type. A command pane is
 * left out, since a layout that runs `girih attach` wants the session in that pane.
 */
export function viewerOfPane(
  sessions: Iterable<SessionPtys & { readonly attachments: Iterable<AttachedClient> }>,
  tty: TtyIdentity,
): AttachedClient | undefined {
  for (const runtime of sessions) {
    const viewers = [...runtime.attachments].filter(({ client }) => {
      const pane = client.watching ? undefined : focusedPane(runtime.session, client);
      return pane?.program.kind === "shell" && isPaneOn(runtime, pane.id, tty);
    });
    if (viewers.length > 0) return viewers.sort((a, b) => b.client.activeAt - a.client.activeAt)[0];
  }
  return undefined;
}

/** The actions that show the tab or the pane which a switch asks for. */
export function callsToShow({ tabPosition, paneId }: SwitchTarget): ActionCall[] {
  return [
    ...(tabPosition === undefined ? [] : [{ name: "go-to-tab", args: { index: tabPosition } }]),
    ...(paneId === undefined ? [] : [{ name: "focus-pane-id", args: { paneId } }]),
  ];
}

/** A session may have been renamed since a client left it. One that has gone for good is not to be started afresh. */
export function currentNameOf(services: LookupServices, name: string): Eventual<string> {
  return services.server.find(name)?.session.name ?? findElsewhere(services, name);
}

async function findElsewhere({ session, loop, files }: LookupServices, name: string): Promise<string> {
  await session.files.ownFoldersAnswer();
  const running = await describeSession(name, afterOn(loop));
  if (running) return running.name;
  if (await files.run(savesFolder(), isSaved, name)) return name;
  throw failed(`Session "${name}", which this client came from, has ended.`);
}
