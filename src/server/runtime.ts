import { rmSync } from "node:fs";
import type { ConfigChange } from "../config/config.ts";
import type { Layout, LayoutSource } from "../config/layout.ts";
import type { Size } from "../layout/rect.ts";
import type { Children } from "../os/children.ts";
import { isEnterable, writeTemporaryFile, writeTextFile } from "../os/files.ts";
import type { Loop } from "../os/loop.ts";
import type { ActionCall } from "../protocol/action-call.ts";
import { failed } from "../protocol/errors.ts";
import type { Eventual } from "../protocol/eventual.ts";
import type { ProcessInfo, SessionHost } from "../session/host.ts";
import { isPlugin, leadingClient } from "../session/lookup.ts";
import type { PaneScreen } from "../session/pane-screen.ts";
import { programEnded } from "../session/panes.ts";
import { settle } from "../session/session.ts";
import type { Client, Pane, PaneId } from "../session/state.ts";
import { Bells } from "./bells.ts";
import { findLayout } from "./founding.ts";
import { launchFor } from "./launch.ts";
import type { Server } from "./server.ts";
import { INPUT_PAUSE_BYTES, type PaneServices, TerminalPane } from "./terminal-pane.ts";

/** Gives a session's panes their emulators, processes and plugins, and carries what they do back to the server. */
export class Runtime implements SessionHost {
  private readonly terminals = new Map<PaneId, TerminalPane>();
  private readonly services: PaneServices;

  constructor(
    private readonly server: Server,
    loop: Loop,
    children: Children,
  ) {
    const bells = new Bells(server);
    const leading = (): Client => leadingClient(server.session);
    this.services = {
      loop,
      children,
      nextMark: () => ++server.session.mark,
      cellPixels: () => leading().cellPixels,
      defaultColor: (which) => server.attachmentOf(leading())?.colors[which],
      copy: (text, target) => server.clipboard.copy(leading(), text, target),
      copyTooLarge: () => server.tell(leading(), failed("Copy failed: a program tried to copy more than 16 MiB.")),
      rang: (pane) => bells.ring(pane),
      printed: ({ screen }, urgent) => {
        for (const attachment of server.attachments) attachment.printed(screen, urgent);
      },
      retitled: () => {
        for (const { display } of server.attachments) display.sessionChanged(false);
      },
      inputDrained: () => {
        for (const attachment of server.attachments) attachment.updateReading();
      },
      exited: (pane, status) => {
        programEnded(server.session, pane, status);
        settle(server.session);
      },
    };
  }

  fit(pane: Pane, size: Size): void {
    const terminal = this.terminals.get(pane.id);
    const historyLimit = this.server.session.config.options.scroll_buffer_size;
    if (terminal) terminal.resize(size);
    else this.terminals.set(pane.id, new TerminalPane(pane, size, historyLimit, this.services));
  }

  start(pane: Pane): void {
    const { session, plugins } = this.server;
    if (isPlugin(pane)) plugins.start(pane, leadingClient(session));
    else this.terminals.get(pane.id)?.start(launchFor(session, pane));
  }

  close(pane: Pane): void {
    this.server.plugins.closePane(pane);
    this.terminals.get(pane.id)?.close();
    this.terminals.delete(pane.id);
    if (pane.program.kind === "edit" && pane.program.temporary) rmSync(pane.program.file, { force: true });
  }

  screenOf(pane: Pane, client?: Client): PaneScreen | undefined {
    return (
      this.terminals.get(pane.id)?.screen ?? (client && this.server.plugins.screenOf(pane, client, this.server.session))
    );
  }

  write(pane: Pane, bytes: Uint8Array): void {
    this.terminals.get(pane.id)?.write(bytes);
  }

  isInputFull(pane: Pane): boolean {
    return (this.terminals.get(pane.id)?.unreadInput ?? 0) >= INPUT_PAUSE_BYTES;
  }

  inspect(pane: Pane): ProcessInfo | undefined {
    return this.terminals.get(pane.id)?.inspect();
  }

  writeFile(path: string, text: string): void {
    writeTextFile(path, text);
  }

  writeTemporaryFile(text: string): string {
    return writeTemporaryFile(text);
  }

  isFolder(path: string): boolean {
    return isEnterable(path);
  }

  loadLayout(source: LayoutSource): Eventual<Layout> {
    return findLayout(source);
  }

  copy(client: Client, text: string): void {
    this.server.clipboard.copy(client, text);
  }

  reconfigure(client: Client, change: ConfigChange): void {
    this.server.settings.change(client, change);
  }

  run(client: Client, call: ActionCall): void {
    this.server.run(client, [call]);
  }

  detach(client: Client): void {
    this.server.attachmentOf(client)?.end({ type: "ended", reason: "detached" });
  }

  end(): void {
    this.server.end();
  }

  changed(): void {
    this.server.sessionChanged();
  }
}
