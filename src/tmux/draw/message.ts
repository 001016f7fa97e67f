import type { Timer } from "../../os/loop/loop.ts";
import type { TmuxClient, TmuxServer } from "../model.ts";
import { option } from "../options/read.ts";
import { escapeStyles } from "../styles/text.ts";
import { redraw } from "./redraw.ts";

export interface MessageOptions {
  /** In milliseconds, in place of `display-time`. With 0 it stays until a key is pressed. */
  delay?: number | undefined;
  /** Keys are dropped until the delay is over. */
  ignoresKeys?: boolean;
  /** `#[...]` in it is a style. Otherwise it is plain text. */
  isStyled?: boolean;
}

interface Message {
  styled: string;
  ignoresKeys: boolean;
  timer: Timer;
}

const messages = new WeakMap<TmuxClient, Message>();

export function messageOf(client: TmuxClient): Message | undefined {
  return messages.get(client);
}

export function clearMessage(client: TmuxClient): void {
  messages.get(client)?.timer.cancel();
  if (messages.delete(client)) redraw(client);
}

/** Shows a message on an attached client's status line. */
export function showMessage(server: TmuxServer, client: TmuxClient, text: string, options: MessageOptions = {}): void {
  clearMessage(client);
  if (!client.viewer) return;
  const delay = options.delay ?? option(server, "display-time", client.session);
  const timer = server.host.loop.timer(() => clearMessage(client));
  if (delay > 0) timer.setIn(delay);
  const ignoresKeys = delay > 0 && options.ignoresKeys === true;
  messages.set(client, { styled: options.isStyled ? text : escapeStyles(text), ignoresKeys, timer });
  redraw(client);
}
