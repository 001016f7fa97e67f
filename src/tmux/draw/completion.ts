import { sessionNamed, sessionsByName } from "../lookup.ts";
import type { TmuxServer, TmuxSession } from "../model.ts";
import { option } from "../options/read.ts";
import { OPTIONS } from "../options/table.ts";
import type { PromptType } from "./prompt-history.ts";

const LAYOUTS =
  "even-horizontal even-vertical main-horizontal main-horizontal-mirrored main-vertical main-vertical-mirrored tiled".split(
    " ",
  );

export interface Completion {
  /** What takes the word's place. */
  text: string;
  label: string;
}

function plain(texts: readonly string[]): Completion[] {
  return texts.map((text) => ({ text, label: text }));
}

function windowsOf(session: TmuxSession | undefined, prefix: string): Completion[] {
  return (session?.links ?? []).map(({ index, window }) => ({
    text: `${prefix}${index}`,
    label: `${index} (${window.name})`,
  }));
}

function targets(server: TmuxServer, current: TmuxSession | undefined, flag: string, word: string): Completion[] {
  const colon = word.indexOf(":");
  if (colon < 0) return plain(sessionsByName(server).map(({ name }) => `${flag}${name}:`));
  return windowsOf(colon === 0 ? current : sessionNamed(server, word.slice(0, colon)), flag + word.slice(0, colon + 1));
}

function candidates(
  server: TmuxServer,
  session: TmuxSession | undefined,
  type: PromptType,
  word: string,
  isFirst: boolean,
): Completion[] {
  if (type === "window-target") return windowsOf(session, "");
  if (type === "target") return targets(server, session, "", word);
  if (/^-[ts]/.test(word)) return targets(server, session, word.slice(0, 2), word.slice(2));
  if (word === "") return [];
  const commands = server.commands.table.all.flatMap(({ name, alias }) => (alias ? [name, alias] : name));
  const aliases = option(server, "command-alias").map((entry) => entry.split("=", 1)[0]!);
  return plain([...new Set([...commands, ...aliases, ...(isFirst ? [] : [...OPTIONS.keys(), ...LAYOUTS])])].sort());
}

/** What Tab offers for the word before the caret. */
export function completionsOf(
  server: TmuxServer,
  session: TmuxSession | undefined,
  type: PromptType,
  word: string,
  isFirst: boolean,
): Completion[] {
  return candidates(server, session, type, word, isFirst).filter(({ text }) => text.startsWith(word));
}

export function commonStart([first, ...others]: readonly Completion[]): string {
  let start = first?.text ?? "";
  for (const { text } of others) while (!text.startsWith(start)) start = start.slice(0, -1);
  return start;
}
