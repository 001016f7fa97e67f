import type { Client, Pane } from "../../session/state.ts";
import type { PluginServices } from "./services.ts";

/** Where one start of a plugin runs. A reload gets a new seat. */
export interface Seat {
  readonly services: PluginServices;
  readonly pane: Pane;
  readonly client: Client;
  readonly url: string;
  readonly configuration: Readonly<Record<string, string>>;
  readonly isVisible: boolean;
  /** No cached copy of the plugin may be used. */
  readonly isFresh: boolean;
  /** Aborted by a reload or by closing, but not by a failure. */
  readonly signal: AbortSignal;
  /** Ends the plugin, and shows why in its place. */
  fail(error: unknown): void;
  reload(): void;
}
