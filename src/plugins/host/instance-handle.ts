import type { Client, Pane } from "../../session/state.ts";
import type { Presentation } from "../api/view.ts";
import type { Locals } from "./locals.ts";
import type { PluginServices } from "./services.ts";

/** What a started plugin gets of its `Instance`. A reload makes a new one. */
export interface InstanceHandle {
  readonly services: PluginServices;
  readonly sessionLocals: Locals<PluginServices>;
  readonly pane: Pane;
  readonly client: Client;
  readonly url: string;
  readonly configuration: Readonly<Record<string, string>>;
  /** It is no bar or overlay, so it runs whether or not it is in sight. */
  readonly isApp: boolean;
  readonly isVisible: boolean;
  readonly presentation: Presentation;
  /** No cached copy of the plugin may be used. */
  readonly skipsCache: boolean;
  /** Aborted by a reload or by closing, but not by a failure. */
  readonly signal: AbortSignal;
  /** Ends the plugin, and shows why in its place. */
  fail(error: unknown): void;
  reload(): void;
  setSelectable(selectable: boolean): void;
  /** With `evenIfUnseen`, a frame is made though the plugin was not in the last. */
  redraw(evenIfUnseen?: boolean): void;
}
