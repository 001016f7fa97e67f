import { andThen, type Eventual } from "../../base/eventual.ts";
import type { Terminal } from "../../vt/terminal.ts";
import type { TextSource } from "../../vt/text-source.ts";
import type { Client, Session } from "../state.ts";
import { type Passage, pour, readInSlices } from "./history-reader.ts";
import type { Work } from "./slices.ts";

/** A longer copy is never held whole, so only a program can take it, and not the terminal. */
const MAX_WHOLE_COPY_CHARACTERS = 4 * 1024 * 1024;

/** Copies a passage of a pane to a client's clipboard, unless it is short and `isWanted` refuses it. */
export function copyPassage(
  { scheduler, clientRuntime }: Session,
  client: Client,
  terminal: Terminal,
  passage: Passage,
  isWanted: (text: string) => boolean = Boolean,
): Eventual<boolean> {
  function* gather(text: TextSource): Work<string | TextSource> {
    let whole = "";
    for (const piece of passage(text)) {
      whole += piece;
      // A pause freezes the text, for the program that will read it.
      const isLong = whole.length > MAX_WHOLE_COPY_CHARACTERS;
      yield isLong ? Promise.resolve() : undefined;
      if (isLong) return text;
    }
    return whole;
  }
  return andThen(readInSlices(scheduler.slicer, terminal, gather), (found) => {
    if (typeof found !== "string")
      clientRuntime.copy(client, (sink) => scheduler.slicer.run(pour(passage(found), sink)));
    else if (isWanted(found)) clientRuntime.copy(client, found);
    else return false;
    return true;
  });
}
