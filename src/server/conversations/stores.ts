// Reads the files in which agents keep their conversations. It touches users' paths, so never runs on the loop.

import { closeSync, constants, fstatSync, openSync, readdirSync, readSync, statSync } from "node:fs";
import { failed } from "../../base/errors.ts";
import { expandPath } from "../../config/agents/expand-path.ts";
import { type Database, ID_PLACE, type Resume, type Transcripts } from "../../config/agents/resume.ts";
import type { Environment } from "../../os/process/variables.ts";
import { isConversationId } from "../../session/conversations/arguments.ts";
import { lettersOf, type Message, type StoredConversation } from "../../session/conversations/matching.ts";
import { openDatabase, parseEntry, timeOf, valueAt, valuesAt } from "./transcript.ts";

/** How much of a transcript's start and of its end is read. */
const [HEAD_BYTES, TAIL_BYTES] = [128 * 1024, 512 * 1024];
const MAX_FILES = 50_000;
/** Of an agent's newest conversations so many are looked at, and of those in the pane's directory so many are read. */
const [MAX_LISTED, MAX_READ] = [500, 50];
const [MAX_MESSAGES, MAX_MESSAGE_LETTERS] = [60, 20_000];
/** Agents put their own context into a conversation as a prompt that starts with a tag. */
const CONTEXT = /^\s*<[\w-]+>/;

/** Which conversations to read: one, or those of some directories that have changed since a time. */
export type Query = { id: string; file?: string } | { since: number; isHere(folder: string): boolean };

type Head = Omit<StoredConversation, "messages" | "isEmpty">;

/** An agent may remove its files at any time. */
function ifThere<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

/** Up to `most` bytes from the start or the end of a regular file. */
function readEdge(path: string, edge: "start" | "end", most: number): { text: string; isWhole: boolean } | undefined {
  return ifThere(() => {
    const fd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    try {
      const { size } = fstatSync(fd);
      const bytes = Buffer.allocUnsafe(Math.min(size, most));
      const length = readSync(fd, bytes, 0, bytes.length, edge === "start" ? 0 : size - bytes.length);
      return { text: bytes.toString("utf8", 0, length), isWhole: size <= most };
    } finally {
      closeSync(fd);
    }
  });
}

function changedAt(path: string): number {
  return ifThere(() => statSync(path).mtimeMs) ?? -1;
}

/** A record that is older than `since` is that of an earlier process with the same number. */
export function readRecord({ record }: Resume, variables: Environment, pid: number, since: number): string | undefined {
  if (!record) return undefined;
  const path = expandPath(record.file, variables).replaceAll("{pid}", String(pid));
  const id = changedAt(path) >= since && valueAt(parseEntry(readEdge(path, "start", HEAD_BYTES)?.text), record.id);
  return isConversationId(id) ? id : undefined;
}

function patternOf(glob: string): RegExp {
  const parts = glob.split(/(\*|\{id\})/);
  const source = parts.map((part) => (part === "*" ? "[^/]*" : part === ID_PLACE ? "([^/]+)" : RegExp.escape(part)));
  return new RegExp(`^${source.join("")}$`);
}

/** If there are too many, those that sort last are kept, which in a tree of dates are the newest. */
function filesMatching(glob: string): string[] {
  let paths = [""];
  for (const part of glob.split("/").filter(Boolean)) {
    const pattern = part.includes("*") || part.includes(ID_PLACE) ? patternOf(part) : undefined;
    const namesIn = (folder: string): string[] =>
      pattern ? (ifThere(() => readdirSync(`${folder}/`)) ?? []).filter((name) => pattern.test(name)).sort() : [part];
    paths = paths.flatMap((folder) => namesIn(folder).map((name) => `${folder}/${name}`)).slice(-MAX_FILES);
  }
  return paths;
}

/** Each of `parts` is a text, or has one under `text`. */
function messagesOf(
  role: unknown,
  parts: unknown[],
  time: unknown,
  roles: Pick<Transcripts, "user" | "assistant"> = {},
): Message[] {
  const { user = "user", assistant = "assistant" } = roles;
  if (role !== user && role !== assistant) return [];
  const isPrompt = role === user;
  const texts = parts.map((part) => valueAt(part, "text") ?? part);
  return texts.flatMap((text) => {
    if (typeof text !== "string" || text === "" || (isPrompt && CONTEXT.test(text))) return [];
    const all = lettersOf(text);
    const half = MAX_MESSAGE_LETTERS / 2;
    const letters = all.length > MAX_MESSAGE_LETTERS ? all.slice(0, half) + all.slice(-half) : all;
    return { isPrompt, at: timeOf(time) ?? 0, letters };
  });
}

function withMessages(head: Head, all: Message[], isAll: boolean): StoredConversation {
  const messages = all.filter(({ letters }) => letters !== "").slice(-MAX_MESSAGES);
  return { ...head, messages, isEmpty: isAll && all.length === 0 };
}

function readHead(form: Transcripts, file: string, idInName: string | undefined): Head | undefined {
  const head = readEdge(file, "start", HEAD_BYTES);
  if (!head) return undefined;
  const lines = head.text.split("\n");
  const entries: unknown[] = [];
  const first = (key: string | undefined): unknown => {
    for (let index = 0; key !== undefined && index < lines.length; index++) {
      entries[index] ??= parseEntry(lines[index]);
      const value = valueAt(entries[index], key);
      if (value !== undefined) return value;
    }
    return undefined;
  };
  const [id, folder] = [first(form.id) ?? idInName, first(form.folder)];
  if (!isConversationId(id) || entries.some((entry) => valueAt(entry, form.child))) return undefined;
  return { id, file, folder: typeof folder === "string" ? folder : undefined, startedAt: timeOf(first(form.started)) };
}

function readTail(form: Transcripts, head: Head): StoredConversation {
  const { text = "", isWhole = false } = readEdge(head.file, "end", TAIL_BYTES) ?? {};
  if (form.role === undefined) return withMessages(head, [], text === "");
  const messages = text.split("\n").flatMap((line) => {
    const entry = parseEntry(line);
    return messagesOf(valueAt(entry, form.role), valuesAt(entry, form.text), valueAt(entry, form.time), form);
  });
  return withMessages(head, messages, isWhole);
}

function readTranscripts(form: Transcripts, variables: Environment, query: Query): StoredConversation[] {
  const glob = expandPath(form.files, variables);
  const newest = (files: string[], since: number): string[] =>
    files
      .map((file) => ({ file, at: changedAt(file) }))
      .filter(({ at }) => at >= since)
      .sort((a, b) => b.at - a.at)
      .slice(0, MAX_LISTED)
      .map(({ file }) => file);
  if ("id" in query) {
    const read = (file: string): StoredConversation | undefined => {
      const head = readHead(form, file, glob.includes(ID_PLACE) || file === query.file ? query.id : undefined);
      return head?.id === query.id ? readTail(form, head) : undefined;
    };
    const given = query.file === undefined ? undefined : read(query.file);
    if (given) return [given];
    return newest(filesMatching(glob.replaceAll(ID_PLACE, query.id)), 0).flatMap((file) => read(file) ?? []);
  }
  const named = patternOf(glob.replace(/\/+/g, "/"));
  return newest(filesMatching(glob), query.since)
    .flatMap((file) => readHead(form, file, named.exec(file)?.[1]) ?? [])
    .filter(({ folder }) => folder === undefined || query.isHere(folder))
    .slice(0, MAX_READ)
    .map((head) => readTail(form, head));
}

function readDatabase(form: Database, variables: Environment, query: Query): StoredConversation[] {
  const file = ("id" in query && query.file) || expandPath(form.file, variables);
  if (changedAt(file) < 0) return [];
  try {
    using database = openDatabase(file);
    const select = (sql: string, ...values: string[]): Record<string, unknown>[] =>
      database.query<Record<string, unknown>, string[]>(sql).all(...values);
    const rows =
      "id" in query
        ? select(`SELECT * FROM (${form.conversations}) WHERE id = ?`, query.id)
        : select(`SELECT * FROM (${form.conversations}) LIMIT ${MAX_LISTED}`).filter(
            ({ folder, updated }) => Number(updated) >= query.since && query.isHere(String(folder)),
          );
    return rows.slice(0, MAX_READ).flatMap(({ id, folder, started }) => {
      if (!isConversationId(id)) return [];
      const last = select(`SELECT * FROM (${form.messages}) LIMIT ${MAX_MESSAGES}`, id).reverse();
      const messages = last.flatMap(({ role, text, time }) => messagesOf(role, [text], time));
      return withMessages({ id, file, folder: String(folder), startedAt: timeOf(started) }, messages, true);
    });
  } catch (error) {
    throw failed(`Cannot read the conversations in ${file}: ${(error as Error).message}.`);
  }
}

/** The newest first. If a conversation has several transcripts, the newest in which anything is said stands for it. */
export function readConversations(resume: Resume, variables: Environment, query: Query): StoredConversation[] {
  const { transcripts, database } = resume;
  const all = transcripts
    ? readTranscripts(transcripts, variables, query)
    : database
      ? readDatabase(database, variables, query)
      : [];
  return Array.from(
    Map.groupBy(all, ({ id }) => id).values(),
    (same) => same.find(({ isEmpty }) => !isEmpty) ?? same[0]!,
  );
}

/** Where the agent keeps its conversations, if its declaration says. */
export function storeOf({ transcripts, database }: Resume): string | undefined {
  return transcripts?.files ?? database?.file;
}
