// The API as a built-in plugin sees it. Its commands and events are those that TypeScript plugins have.

import type { Eventual } from "../../base/eventual.ts";
import type { Point, Size } from "../../layout/rect.ts";
import type { PipeMessage } from "../../session/ports.ts";
import type { BufferAccess } from "../../session/text/paste-buffers.ts";
import type { ClientSettings } from "../host/services.ts";
import type { Fleet } from "./fleet.ts";
import type { PlacesView } from "./places.ts";
import type { CommandName, CommandPayload, CommandResult, EventName, PluginEvent } from "./registry.ts";

export type { Notice } from "../../session/state.ts";
export type { PluginMouse } from "./mouse.ts";
export type { EventName, EventPayload, PluginEvent } from "./registry.ts";
export type { FocusInfo, MobileInfo, ModeInfo, NestingInfo, OverlayRequest } from "./view.ts";

export interface PluginHost {
  readonly paneId: string;
  /** The settings given to the plugin where it was opened. */
  readonly configuration: Readonly<Record<string, string>>;
  subscribe(...names: EventName[]): void;
  /** Throws, or rejects, with a `UserError` if the command fails. */
  command<Name extends CommandName>(
    name: Name,
    ...payload: undefined extends CommandPayload<Name> ? [CommandPayload<Name>?] : [CommandPayload<Name>]
  ): Eventual<CommandResult<Name>>;
  /** Asks to be drawn again, outside `update`. */
  redraw(): void;
  /** The layers of the client's config, which the configuration manager edits. */
  settings(): ClientSettings;
  /** Every session's agents, which the sidebar shows and answers. */
  fleet(): Fleet;
  /** Where the finder can take its client. It calls back at once, and after each change. */
  followPlaces(show: (view: PlacesView) => void): void;
  /** The names of the folders in one, for completing a path. It never calls back for a watcher or a web client. */
  listSubfolders(folder: string, show: (names: string[]) => void): void;
  /** The lines that the palette has run in this session, the latest first, for it to change. They are never stored. */
  recentCommands(): string[];
  /** The paste buffers that its client may use. Throws for a watcher. */
  buffers(): BufferAccess;
}

/** There is one instance for each plugin pane and client. Events never come while another of its methods is running. */
export interface Plugin {
  /** Returns true to be drawn again. */
  update(event: PluginEvent): boolean;
  /** The pane's whole content: text with SGR sequences, rows separated by `\n`. */
  render(size: Size): string;
  /** Takes a message, and returns true to be drawn again. The sender waits for a promise. */
  pipe?(message: PipeMessage): Eventual<boolean>;
  /** The instance has ended, and will not be called again. */
  close?(): void;
  /** Where the cursor shows while its pane has the focus. It is read after `render`. */
  readonly cursor?: Point | undefined;
}

export type PluginFactory = (host: PluginHost) => Plugin;
