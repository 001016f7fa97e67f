// Where the text of copy mode goes: to a paste buffer, to the clipboard and to a command.

import { failed } from "../../../base/errors.ts";
import type { Work } from "../../../session/text/slices.ts";
import { copyToClipboard, findBuffer, storeBuffer } from "../../buffers.ts";
import type { Call } from "../../command.ts";
import { expand, expandForShell } from "../../formats/expand.ts";
import { startJob } from "../../jobs.ts";
import type { Target } from "../../model.ts";
import { option } from "../../options/read.ts";
import type { Mode } from "./mode.ts";
import { matchedText } from "./search.ts";
import { selectedPieces } from "./selection.ts";

const MAX_COPY_CHARACTERS = 64 * 1024 * 1024;

/** With nothing selected, it is the match at the cursor. */
export function* selectedText(mode: Mode, isVi: boolean): Work<string> {
  if (!mode.selection) return matchedText(mode) ?? "";
  const pieces: string[] = [];
  let length = 0;
  for (const piece of selectedPieces(mode, isVi)) {
    length += piece.length;
    if (length > MAX_COPY_CHARACTERS) throw failed("selection is too large (the limit is 64 MiB)");
    pieces.push(piece);
    yield;
  }
  return pieces.join("");
}

export function sendToClipboards({ server, target }: Call<Target>, text: string): void {
  if (text === "" || option(server, "set-clipboard") === "off") return;
  for (const client of server.clients)
    if (client.session?.current.window === target.window) copyToClipboard(client, text);
  server.events.emit({ name: "pane-set-clipboard", ...target });
}

export function keep(call: Call<Target>, text: string, prefix: string | undefined): void {
  if (text !== "")
    storeBuffer(call.server, undefined, text, call.client, prefix && expand(call.server, prefix, call.scope));
}

export function append(call: Call<Target>, text: string): void {
  const { server, client } = call;
  const top = findBuffer(server, undefined, client);
  if (text === "") return;
  storeBuffer(server, top?.name, top ? Buffer.concat([top.readBytes(), Buffer.from(text)]) : text, client);
}

/** Without a command, it is `copy-command`. */
export function pipe(call: Call<Target>, text: string, given: string | undefined): void {
  const { server, target } = call;
  const command = (given && expandForShell(server, given, call.scope)) || option(server, "copy-command");
  if (command !== "") startJob(server, { command, session: target.session, input: Buffer.from(text) });
}
