// The seam between a session and whoever views it. `Attachment` is the one for terminals, browsers and watchers.

import type { Eventual } from "../../base/eventual.ts";
import type { InputEvent } from "../../input/decoder.ts";
import type { Key } from "../../input/key.ts";
import type { MouseEvent } from "../../input/mouse.ts";
import type { Attach, Ended, SwitchTarget } from "../../protocol/messages.ts";
import type { ServerControl } from "../../protocol/web.ts";
import type { Client } from "../../session/state.ts";
import type { PaneScreen } from "../../session/text/pane-screen.ts";

/** What a session needs of a viewer. */
export interface AttachedClient {
  /** Its size, view, mode and config. */
  readonly client: Client;
  /** The variables of the client's process. */
  readonly env: Attach["env"];
  /** What it said of itself when it attached. */
  readonly message: Attach;
  /** The same object for as long as it stays in this server, through every switch of session. */
  readonly connection: object;
  /** The session that it came from. */
  readonly lastSession: string | undefined;
  readonly drawsSixel: boolean;
  /** In either protocol. */
  readonly drawsImages: boolean;

  /** These two take input as if the user had given it. */
  handle(event: InputEvent): void;
  press(key: Key): void;
  point(event: MouseEvent): void;
  /** A pane has taken its queued input, so a paste that was held back may go on. */
  updateReading(): void;
  setDark(dark: boolean): void;

  /** Bytes that it has not taken yet. Whoever writes keeps this bounded. */
  readonly queued: number;
  /** See `Stream.write`. */
  write(bytes: Uint8Array, isLasting?: boolean): void;
  writeText(text: string): void;
  /** Only a browser has a use for it. */
  sendControl(control: ServerControl): void;
  printed(screen: PaneScreen, urgent: boolean): void;
  sessionChanged(): void;
  configChanged(): void;
  /** Asks for a frame, after a change to what this client sees. */
  redraw(urgent: boolean): void;
  /** Asks for a whole frame, since what its screen shows is unknown. */
  repaint(): void;
  /** Takes it to another session, and shows `notes` there. If this throws, it is still here. */
  switchTo(target: SwitchTarget, notes?: Pick<Attach, "warnings" | "lateFlags">): Eventual<void>;
  end(message: Ended): void;
}
