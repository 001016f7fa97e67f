import type { Size } from "../layout/rect.ts";
import type { Children } from "../os/children.ts";
import { writeTextFile } from "../os/files.ts";
import type { Loop } from "../os/loop.ts";
import type { ProcessInfo, SessionHost } from "../session/host.ts";
import { isPlugin, leadingClient } from "../session/lookup.ts";
import type { PaneScreen } from "../session/pane-screen.ts";
import { programEnded } from "../session/panes.ts";
import { settle } from "../session/session.ts";
import type { Client, Pane, PaneId } from "../session/state.ts";
import { launchFor } from "./launch.ts";
import type { Server } from "./server.ts";
import { INPUT_PAUSE_BYTES, type PaneServices, TerminalPane } from "./terminal-pane.ts";

/** A program's copy is dropped if the terminal has this much waiting, so that the queue stays bounded. */
const MAX_UNREAD_FOR_COPY = 4 * 1024 * 1024;

/** Gives a session's panes their emulators, processes and plugins, and carries what they do back to the server. */
export class Runtime implements SessionHost {
  private readonly terminals = new Map<PaneId, TerminalPane>();
  private readonly services: PaneServices;

  constructor(
    private readonly server: Server,
    loop: Loop,
    children: Children,
  ) {
    const leading = (): Client => leadingClient(server.session);
    this.services = {
      loop,
      children,
      nextMark: () => ++server.session.mark,
      cellPixels: () => leading().cellPixels,
      defaultColor: (which) => server.attachmentOf(leading())?.colors[which],
      copy: (text, target) => {
        const attachment = server.attachmentOf(leading());
        if (attachment && attachment.queued < MAX_UNREAD_FOR_COPY)
          attachment.writeText(`\x1b]52;${target};${Buffer.from(text).toString("base64")}\x1b\\`);
      },
      printed: ({ screen }, urgent) => {
        for (const { display } of server.attachments) display.printed(screen, urgent);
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
  }

  screenOf(pane: Pane, client?: Client): PaneScreen | undefined {
    return this.terminals.get(pane.id)?.screen ?? (client && this.server.plugins.screenOf(pane, client));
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
