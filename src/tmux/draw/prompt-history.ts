// What has been typed at prompts, by their type. With `history-file` it outlives the server.

import { UserError } from "../../base/errors.ts";
import { readFileStart, writeFileBytes } from "../../os/files/byte-files.ts";
import type { TmuxServer } from "../model.ts";
import { option } from "../options/read.ts";

export const PROMPT_TYPES = ["command", "search", "target", "window-target"] as const;
export type PromptType = (typeof PROMPT_TYPES)[number];

const MAX_FILE_BYTES = 4 * 1024 * 1024;

interface History {
  /** Oldest first. */
  lines: Record<PromptType, string[]>;
  /** Reads and writes of the file, one after another. */
  work: Promise<void>;
  /** The file that has been read. */
  path?: string;
}

const histories = new WeakMap<TmuxServer, History>();

export function promptType(text: string): PromptType | undefined {
  return PROMPT_TYPES.find((type) => type === text);
}

function historyOf(server: TmuxServer): History {
  return histories.getOrInsertComputed(server, () => ({
    lines: { command: [], search: [], target: [], "window-target": [] },
    work: Promise.resolve(),
  }));
}

export function historyLines(server: TmuxServer, type: PromptType): string[] {
  return historyOf(server).lines[type];
}

function pathOf(server: TmuxServer): string | undefined {
  const home = server.environment.HOME?.value;
  const path = option(server, "history-file").replace(/^~(?=\/)/, () => home ?? "~");
  return path.startsWith("/") ? path : undefined;
}

function trim(server: TmuxServer, lines: string[]): void {
  lines.splice(0, lines.length - option(server, "prompt-history-limit"));
}

async function read(server: TmuxServer, { lines }: History, path: string): Promise<void> {
  const text = new TextDecoder().decode(await server.host.files.run(path, readFileStart, path, MAX_FILE_BYTES));
  const read = Object.groupBy(
    text.split(/\r?\n/).filter(Boolean),
    (line) => promptType(line.split(":", 1)[0]!) ?? "command",
  );
  for (const type of PROMPT_TYPES) {
    const older = (read[type] ?? []).map((line) => (line.startsWith(`${type}:`) ? line.slice(type.length + 1) : line));
    lines[type] = older.concat(lines[type]);
    trim(server, lines[type]);
  }
}

/** Reads the file, the first time that its name is seen. There need be none yet. */
export function loadHistory(server: TmuxServer): Promise<void> {
  const [history, path] = [historyOf(server), pathOf(server)];
  if (path === undefined || path === history.path) return history.work;
  history.path = path;
  history.work = history.work
    .then(() => read(server, history, path))
    .catch((error) => {
      if (!(error instanceof UserError)) server.host.logError(error);
    });
  return history.work;
}

function save(server: TmuxServer): void {
  const [history, path] = [historyOf(server), pathOf(server)];
  if (path === undefined) return;
  const write = (): Promise<void> => {
    const text = PROMPT_TYPES.flatMap((type) => history.lines[type].map((line) => `${type}:${line}\n`)).join("");
    return server.host.files.run(path, writeFileBytes, path, Buffer.from(text), false);
  };
  history.work = loadHistory(server)
    .then(write)
    .catch((error) => server.host.logError(error));
}

export function addToHistory(server: TmuxServer, type: PromptType, line: string): void {
  const lines = historyLines(server, type);
  if (line === "" || line === lines.at(-1)) return;
  lines.push(line);
  trim(server, lines);
  save(server);
}

export async function clearHistory(server: TmuxServer, types: readonly PromptType[]): Promise<void> {
  await loadHistory(server);
  for (const type of types) historyLines(server, type).length = 0;
  save(server);
}
