import type { Eventual } from "../../base/eventual.ts";
import type { Key } from "../../input/key.ts";
import type { Terminal } from "../../vt/terminal.ts";
import type { Plugin } from "../api/api.ts";
import type { PluginMouse } from "../api/mouse.ts";
import type { StateRound } from "./state-round.ts";

/** What a client does to a plugin's pane. */
export type PluginInput =
  { type: "key"; data: Key } | { type: "mouse"; data: PluginMouse } | { type: "paste"; data: string };

/** The events in which a plugin gets that. */
export const INPUT_EVENTS = { key: "Key", mouse: "Mouse", paste: "PastedText" } as const;

/** A started plugin as its `Instance` drives it: a built-in one on the loop, or an external one in a sandbox. */
export interface RunningPlugin extends Pick<Plugin, "render" | "pipe" | "cursor"> {
  input(input: PluginInput): void;
  sendStates(round: StateRound): void;
  close?(): Eventual<void>;
  /** Writes what `render` gave, and returns true, if it is more than rows of text with SGR sequences. */
  paint?(terminal: Terminal, text: string): boolean;
  /** Asked before any binding, whether or not it has the focus. Returns whether it takes the key. */
  intercept?(key: Key): boolean;
}
