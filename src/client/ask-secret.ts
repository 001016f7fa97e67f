import { failed } from "../base/errors.ts";
import { writeSome } from "../os/ipc/descriptor.ts";
import { Stream } from "../os/loop/stream.ts";
import { enterRawMode } from "../os/process/tty.ts";
import { clientLoop, openOwnTerminal, STDIN, STOP_SIGNALS } from "./terminal.ts";

const MAX_SECRET_CHARACTERS = 1024;
const [CONTROL_C, CONTROL_D, CONTROL_U] = ["\x03", "\x04", "\x15"];
const ERASERS = ["\b", "\x7f"];

/** Reads a line from the terminal without showing it. It needs the client's loop to be running. */
export async function askSecret(prompt: string): Promise<string> {
  const answer = Promise.withResolvers<string>();
  const giveUp = (): void => answer.reject(failed("No token was given."));
  let secret = "";
  const press = (key: string): void => {
    if (key === "\r" || key === "\n") answer.resolve(secret.trim());
    else if (key === CONTROL_C || key === CONTROL_D) giveUp();
    else if (key === CONTROL_U) secret = "";
    else if (ERASERS.includes(key)) secret = secret.slice(0, -1);
    else if (secret.length < MAX_SECRET_CHARACTERS) secret += key;
  };
  const terminal = new Stream(clientLoop(), openOwnTerminal(), {
    data: (buffer, length) => [...Buffer.from(buffer.subarray(0, length)).toString()].forEach(press),
    ended: giveUp,
  });
  for (const signal of STOP_SIGNALS) process.on(signal, giveUp);
  const restoreMode = enterRawMode(STDIN);
  writeSome(terminal.fd, Buffer.from(prompt));
  try {
    return await answer.promise;
  } finally {
    writeSome(terminal.fd, Buffer.from("\r\n"));
    restoreMode();
    terminal.close();
    for (const signal of STOP_SIGNALS) process.off(signal, giveUp);
  }
}
