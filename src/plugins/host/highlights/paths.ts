import { resolve } from "node:path";
import { failed } from "../../../base/errors.ts";
import type { Pane } from "../../../session/state.ts";
import type { Match, MatchStyle } from "../../../session/view/highlighter.ts";
import type { PluginContext } from "../../api/define.ts";
import { kindOfPath, type PathKinds } from "./path-kinds.ts";

/** A path ends at these, and at the lines and glyphs that prompts and trees are drawn with. */
const WORD = /[^\s"'`()<>|;,:*=\u2500-\u259f\ue000-\uf8ff]+/g;
const OPENERS = "[{";
/** What ends a sentence or a prompt. */
const CLOSERS = "]}.!?$#%";
const LINE_AND_COLUMN = /^:(\d{1,9})(?::\d+)?/;
/** These can only be paths. Any other word is one if the pane's directory has it. */
const PLAINLY_A_PATH = /^(?:\.{0,2}|~|\$\w+|\$\{\w+\})\/[^/]/;
const VARIABLE = /^~(?=\/)|\$(\w+)|\$\{(\w+)\}/g;
/** A name with spaces or brackets in it is several words, close together. */
const MAX_WORDS_IN_NAME = 4;
const MAX_GAP = 2;

interface Candidate {
  start: number;
  /** After the line and column, if it has them. */
  end: number;
  path: string;
  line: string | undefined;
  isPlain: boolean;
}

function candidate(text: string, from: number, to: number, isOneWord: boolean): Candidate[] {
  let [start, end] = [from, to];
  while (start < end && OPENERS.includes(text[start]!)) start++;
  while (start < end && CLOSERS.includes(text[end - 1]!)) end--;
  const path = text.slice(start, end);
  // A lone slash is punctuation, and two begin the rest of a URL.
  if (path === "" || path === "/" || path.startsWith("//")) return [];
  const [suffix = "", line] = LINE_AND_COLUMN.exec(text.slice(end)) ?? [];
  const isPlain = PLAINLY_A_PATH.test(path);
  return isPlain && !isOneWord ? [] : [{ start, end: end + suffix.length, path, line, isPlain }];
}

/** All that might be a path in a line, the longest first. */
function pathCandidates(text: string): Candidate[] {
  const words = Array.from(text.matchAll(WORD), ({ index, 0: word }) => ({ start: index, end: index + word.length }));
  const candidates = words.flatMap(({ start }, index) => {
    const run = words.slice(index, index + MAX_WORDS_IN_NAME);
    const gap = run.findIndex((word, place) => place > 0 && word.start - run[place - 1]!.end > MAX_GAP);
    return run
      .slice(0, gap < 0 ? undefined : gap)
      .flatMap(({ end }, place) => candidate(text, start, end, place === 0));
  });
  return candidates.sort((first, second) => second.end - second.start - (first.end - first.start));
}

/**
 * Marks the paths in a line. The pane's directory is read when it is needed, so nothing has to follow `cd`.
 * A path that leads out of it is not looked up until it is clicked, as it may be on a mount that does not answer.
 */
export function pathMarks(
  { session, services }: PluginContext,
  kinds: PathKinds,
  pane: Pane,
  text: string,
  style: MatchStyle,
  report: (matched: string, found: Record<string, string>) => void,
): Match[] {
  let folder: string | undefined;
  const locate = (path: string): string => {
    const process = folder === undefined ? session.processes.inspect(pane) : undefined;
    folder ??= process?.worker.cwd ?? process?.cwd ?? pane.cwd;
    return resolve(folder, path);
  };
  const expand = (path: string): string =>
    path.replace(VARIABLE, (whole, bare, braced) => services.environmentOf(pane)[bare ?? braced ?? "HOME"] ?? whole);

  return pathCandidates(text).map(({ start, end, path, line, isPlain }) => ({
    span: [start, end],
    style,
    holds: () => isPlain || kinds.lastKnown(locate(path), folder!) !== undefined,
    lookUp: () => (isPlain ? undefined : kinds.refresh(locate(path), folder!)),
    async click(): Promise<void> {
      const absolute = locate(isPlain ? expand(path) : path);
      const kind = await services.files.run(absolute, kindOfPath, absolute);
      if (!kind) throw failed(`There is no file or folder ${absolute}.`);
      report(text.slice(start, end), { [kind]: absolute, ...(line && { line }) });
    },
  }));
}
