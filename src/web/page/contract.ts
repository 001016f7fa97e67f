// What the page offers the phone view. The shared colours and measures are the variables in tokens.css.

import type { Terminal } from "@xterm/xterm";
import type { ClientControl, ServerControl } from "../../protocol/web.ts";

export type ConnectionState =
  /** No session is open: the login or the session list is in sight. */
  | "idle"
  | "connecting"
  /** Both sockets are open. The session must be told about the device on every connection. */
  | "connected"
  | "reconnecting"
  /** It does not come back by itself. */
  | "closed";

export type Unsubscribe = () => void;

/** `top`, `screen` and `bottom` are the rows of `frame`, and are hidden with it while no session is open. */
export type Slots = {
  /** Fills the window. Give it a height to keep clear of a soft keyboard. */
  frame: HTMLElement;
  top: HTMLElement;
  /** Holds the terminal, which is refitted whenever this changes size. For listeners: do not fill it. */
  screen: HTMLElement;
  bottom: HTMLElement;
  /** Covers `frame`. Only its children take the pointer. */
  overlay: HTMLElement;
};

export interface Page {
  /** The same one for the page's whole life. */
  readonly terminal: Terminal;
  readonly slots: Slots;
  readonly state: ConnectionState;
  readonly sessionName: string | undefined;
  readonly isReadOnly: boolean;
  readonly isDark: boolean;
  /** It waits while the link is down. */
  sendInput(text: string): void;
  /** It is dropped unless connected. */
  sendControl(control: ClientControl): void;
  /** Everything that the terminal itself would send (keys, mouse reports, replies) passes through `filter`. */
  filterInput(filter: (text: string) => string): Unsubscribe;
  onControl(listener: (control: ServerControl) => void): Unsubscribe;
  onState(listener: (state: ConnectionState) => void): Unsubscribe;
  /** Attaches, resurrects or creates. Without a name it creates one, which the server names. */
  goToSession(name?: string): void;
  /** Like `goToSession`, but rejects with a message for the user if the name is taken. */
  createSession(name?: string): Promise<void>;
  /** Goes to a running session without connecting again. */
  switchSession(name: string): void;
  goToSessionList(): void;
  /** Loads the login form, or says why it could not. */
  logOut(): void;
  /** The choice is remembered. */
  setDark(dark: boolean): void;
  /** In pixels, and then refits. */
  setFontSize(size: number): void;
}
