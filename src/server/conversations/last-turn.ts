// Reads the last turn from an agent's own record of a conversation. It runs in a file worker.

import { closeSync, constants, fstatSync, openSync, readSync } from "node:fs";
import { failed, messageOf, UserError } from "../../base/errors.ts";
import type { LastTurn, TurnFormat } from "../../config/agents/answers.ts";
import { openDatabase, parseEntry, timeOf, valueAt, valuesAt } from "./transcript.ts";

const CHUNK_BYTES = 256 * 1024;
/** How far from its end a transcript is searched for the last prompt. */
const MAX_TURN_BYTES = 256 * 1024 * 1024;
const MAX_ANSWER_CHARACTERS = 2 * 1024 * 1024;
const MAX_ERROR_CHARACTERS = 1000;
const NEWLINE = 10;

function matches(entry: unknown, selector: string): boolean {
  return selector
    .split(" ")
    .filter(Boolean)
    .every((test) => {
      const [, negation, key = "", wanted] = /^(!?)([^=]*)(?:=(.*))?$/s.exec(test)!;
      const isWanted = (value: unknown): boolean => {
        if (wanted === undefined) return Boolean(value);
        if (typeof value === "object") return false;
        return wanted.endsWith("*") ? String(value).startsWith(wanted.slice(0, -1)) : String(value) === wanted;
      };
      return valuesAt(entry, key).some(isWanted) === (negation === "");
    });
}

function textAt(entry: unknown, key: string): string {
  return valuesAt(entry, key)
    .filter((value) => typeof value === "string")
    .join("\n\n")
    .trimEnd();
}

/** `lines` are JSON, newest first. Undefined if none is a prompt. */
export function findLastTurn(lines: Iterable<string>, format: TurnFormat): LastTurn | undefined {
  const texts: string[] = [];
  const seen = new Set<unknown>();
  let last: Pick<LastTurn, "ending" | "error"> | undefined;
  let characters = 0;
  for (const line of lines) {
    const entry = parseEntry(line);
    const is = (selectors: readonly string[] = []): boolean => selectors.some((selector) => matches(entry, selector));
    const id = valueAt(entry, format.id);
    if (entry === undefined || (id !== undefined && seen.has(id))) continue;
    seen.add(id);
    if (is(format.error)) {
      const error = textAt(entry, format.errorText ?? format.text).slice(0, MAX_ERROR_CHARACTERS);
      last ??= { ending: "failed", error: error || "no reason given" };
      continue;
    }
    if (is(format.interrupt)) last ??= { ending: "interrupted" };
    else if (is(format.prompt))
      return { text: texts.reverse().join("\n\n"), ...last, promptedAt: timeOf(valueAt(entry, format.time)) ?? 0 };
    else if (is(format.end ?? format.reply)) last ??= { ending: "finished" };
    if (!is(format.reply)) continue;
    last ??= {};
    const text = textAt(entry, format.text);
    if (text !== "") texts.push(text);
    characters += text.length;
    if (characters > MAX_ANSWER_CHARACTERS)
      throw failed(`The answer is over ${MAX_ANSWER_CHARACTERS} characters long.`);
  }
  return undefined;
}

function* linesFromEnd(path: string): Generator<string> {
  using cleanUp = new DisposableStack();
  const fd = cleanUp.adopt(openSync(path, constants.O_RDONLY | constants.O_NONBLOCK), closeSync);
  const { size } = fstatSync(fd);
  let later: Buffer[] = [];
  for (let end = size; end > 0; end -= CHUNK_BYTES) {
    if (size - end >= MAX_TURN_BYTES) throw failed(`The last ${MAX_TURN_BYTES >> 20} MiB of ${path} hold no prompt.`);
    let chunk = Buffer.alloc(Math.min(end, CHUNK_BYTES));
    readSync(fd, chunk, 0, chunk.length, end - chunk.length);
    for (let at = chunk.lastIndexOf(NEWLINE); at >= 0; at = chunk.lastIndexOf(NEWLINE)) {
      yield Buffer.concat([chunk.subarray(at + 1), ...later]).toString();
      [chunk, later] = [chunk.subarray(0, at), []];
    }
    later.unshift(chunk);
  }
  yield Buffer.concat(later).toString();
}

function queryLastTurn(path: string, id: string, query: string, format: TurnFormat): LastTurn | undefined {
  using database = openDatabase(path);
  using statement = database.prepare<Record<string, unknown>, [string]>(query);
  const lines = Iterator.from(statement.iterate(id)).map((row) => `${Object.values(row)[0]}`);
  return findLastTurn(lines, format);
}

export function readLastTurn(path: string, id: string, format: TurnFormat): LastTurn | undefined {
  try {
    if (format.query !== undefined) return queryLastTurn(path, id, format.query, format);
    return findLastTurn(linesFromEnd(path), format);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return undefined;
    throw error instanceof UserError ? error : failed(`Cannot read the transcript ${path}: ${messageOf(error)}.`);
  }
}
