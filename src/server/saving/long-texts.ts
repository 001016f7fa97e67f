import { readFileSync } from "node:fs";
import { WAITING_LABEL } from "../../session/panes/programs.ts";
import { commentJson } from "./format.ts";

/** A pane's text that waits in a temporary file. The file's path stands in for it in the body of the save. */
export interface LongText {
  path: string;
  room: number;
  isWaiting: boolean;
}

/** Returns the newest lines that fit in `room`. A waiting pane's banner is cut, since the pane will print it again. */
export function savedText(text: string, room: number, isWaiting: boolean): string {
  const start = text.length > room ? text.indexOf("\n", text.length - room) + 1 : 0;
  const banner = isWaiting ? `\n${text}`.lastIndexOf(`\n${WAITING_LABEL}`) : -1;
  return text.slice(start, banner < 0 ? undefined : banner).trimEnd();
}

/** Replaces each placeholder path in the body with the text of its file. Runs in a file worker. */
export function withLongTexts(body: string, texts: readonly LongText[]): string {
  if (texts.length === 0) return body;
  const byPath = new Map(texts.map((text) => [commentJson(text.path), text]));
  return body.replace(new RegExp(Array.from(byPath.keys(), RegExp.escape).join("|"), "g"), (quoted) => {
    const { path, room, isWaiting } = byPath.get(quoted)!;
    return commentJson(savedText(readFileSync(path, "utf8"), room, isWaiting));
  });
}
