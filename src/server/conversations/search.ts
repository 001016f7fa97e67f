// Looks for the conversation that an agent's process holds. Runs in a file worker.

import { realpathSync } from "node:fs";
import { resolve } from "node:path";
import type { Resume } from "../../config/agents/resume.ts";
import { system } from "../../os/ffi/system.ts";
import { isEnterable } from "../../os/files/files.ts";
import { groupOf } from "../../os/process/process-ids.ts";
import { currentVariables } from "../../os/process/variables.ts";
import { type Evidence, matchConversations, type StoredConversation } from "../../session/conversations/matching.ts";
import { readConversations, readRecord } from "./stores.ts";

const MAX_PROCESSES = 32;
/** Files' times are coarser than the clock, and a process starts a little before it is seen. */
const FILE_TIME_SLACK_MS = 2000;

export interface SearchRequest {
  resume: Resume;
  /** The leader of the agent's job. */
  pid: number;
  /** The directories in its arguments. */
  folders: readonly string[];
  evidence: Evidence;
  /** The file of `evidence.known`, if there is one. */
  knownFile?: string;
  /** It may have opened an older conversation, and not written to it yet. */
  mayBeOld: boolean;
}

export interface Candidate {
  id: string;
  /** Unset if it is not stored. */
  file?: string;
  /** Set if one of the agent's processes is in the conversation's directory. */
  folder?: string;
  isEmpty: boolean;
}

export interface SearchResult {
  /** The pane holds one of these. */
  candidates: Candidate[];
  /** The agent's own record has named it. */
  isRecorded: boolean;
}

/** The processes of a job, outermost first. */
function processesOf(leader: number): number[] {
  const [pids, job] = [[leader], groupOf(leader)];
  for (const pid of pids)
    if (pids.length < MAX_PROCESSES) pids.push(...system.childrenOf(pid).filter((child) => groupOf(child) === job));
  return pids.slice(0, MAX_PROCESSES);
}

/** Each directory, by its path and by the hash under which some agents store it. */
function bySpelling(folders: readonly string[]): Map<string, string> {
  const hashOf = (folder: string): string => Bun.CryptoHasher.hash("sha256", folder, "hex");
  return new Map(folders.flatMap((folder) => [folder, hashOf(folder)].map((key) => [key, folder] as const)));
}

export function searchConversations(request: SearchRequest): SearchResult {
  const { resume, pid, folders, evidence, knownFile, mayBeOld } = request;
  const pids = processesOf(pid);
  // A script that wraps the agent may set the variables that move its files.
  const variables = { ...currentVariables() };
  for (const word of pids.slice(0, 2).flatMap((each) => system.variablesOf(each))) {
    const [, name, value] = /^(\w+)=(.*)$/s.exec(word) ?? [];
    if (name) variables[name] = value;
  }
  const own = pids.flatMap((each) => system.directoryOf(each) ?? []);
  const given = folders.map((folder) => resolve(own[0] ?? "/", folder)).filter(isEnterable);
  const ownFolders = bySpelling(own);
  const allFolders = bySpelling([...own, ...given, ...given.map((each) => realpathSync(each))]);
  const since = evidence.startedAt - FILE_TIME_SLACK_MS;
  const { known } = evidence;
  const readOne = (id: string): StoredConversation[] =>
    readConversations(resume, variables, { id, file: id === known?.id ? knownFile : undefined });
  const candidateOf = (id: string, stored: readonly StoredConversation[]): Candidate => {
    const { file, folder = "", isEmpty = true } = stored.find((each) => each.id === id) ?? {};
    return { id, file, folder: ownFolders.get(folder), isEmpty };
  };

  for (const each of pids) {
    const id = readRecord(resume, variables, each, since);
    if (id === undefined) continue;
    return { candidates: [{ ...candidateOf(id, readOne(id)), folder: system.directoryOf(each) }], isRecorded: true };
  }

  const isHere = (folder: string): boolean => allFolders.has(folder);
  const stored = readConversations(resume, variables, { since: mayBeOld ? 0 : since, isHere });
  if (known && !stored.some(({ id }) => id === known.id)) stored.push(...readOne(known.id));
  return { candidates: matchConversations(evidence, stored).map((id) => candidateOf(id, stored)), isRecorded: false };
}
