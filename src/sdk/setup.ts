// `agent status`, `install` and `uninstall` for `girih/client`. They need no session, so the package's executable runs them.

import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import type { AgentChanges, AgentSetup } from "../protocol/agent-setup.ts";
import { GirihError, toGirihError } from "./error.ts";
import type { CallOptions } from "./types.ts";

const MAX_OUTPUT_BYTES = 256 * 1024 * 1024;

export interface StatusOptions extends CallOptions {
  /** Only these agents. */
  kind?: readonly string[];
}

export interface SetupOptions extends StatusOptions {
  /** Make the changes. Otherwise they are only returned. */
  yes?: boolean;
}

/** The command line prints a failure as JSON, after any warnings. */
function failureOf(error: unknown): GirihError {
  try {
    const { error: code, message } = JSON.parse((error as { stderr: string }).stderr.trimEnd().split("\n").at(-1)!);
    return new GirihError({ code, message });
  } catch {
    return toGirihError(error);
  }
}

async function run<Result>(
  words: readonly string[],
  options: StatusOptions,
  known: readonly string[],
): Promise<Result> {
  // A mistaken option would otherwise mean every agent.
  const isRecord = typeof options === "object" && options !== null && !Array.isArray(options);
  if (!isRecord || Object.keys(options).some((name) => !known.includes(name)))
    throw new GirihError({ code: "invalid", message: `The options must be an object of ${known.join(", ")}.` });
  const { kind = [], signal } = options;
  // This is dist/client/index.js when it runs.
  const program = fileURLToPath(new URL("../../bin/girih", import.meta.url));
  try {
    const all = ["agent", ...words, "--json", "--", ...[kind].flat()];
    return JSON.parse((await promisify(execFile)(program, all, { signal, maxBuffer: MAX_OUTPUT_BYTES })).stdout);
  } catch (error) {
    signal?.throwIfAborted();
    throw failureOf(error);
  }
}

function change(verb: string, options: SetupOptions): Promise<AgentChanges> {
  return run([verb, options?.yes === true ? "--yes" : "--dry-run"], options, ["kind", "yes", "signal"]);
}

/** Lists the coding agents, and what is set up in each. */
export function agentStatus(options: StatusOptions = {}): Promise<AgentSetup[]> {
  return run(["status"], options, ["kind", "signal"]);
}

/** Sets up girih's hooks, MCP server and skill in coding agents. */
export function agentInstall(options: SetupOptions = {}): Promise<AgentChanges> {
  return change("install", options);
}

/** Removes what `agentInstall` set up. */
export function agentUninstall(options: SetupOptions = {}): Promise<AgentChanges> {
  return change("uninstall", options);
}
