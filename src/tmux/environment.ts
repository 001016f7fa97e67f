// The global environment and those of sessions, and what a new program gets from them.

import { basename } from "node:path";
import { failed } from "../base/errors.ts";
import type { Variables } from "../base/process-defaults.ts";
import type { Environment, TmuxServer, TmuxSession } from "./model.ts";
import { option } from "./options/read.ts";

/** For one environment. */
const MAX_VARIABLES = 10_000;

export function variableIn(environment: Environment, name: string): Environment[string] | undefined {
  return Object.hasOwn(environment, name) ? environment[name] : undefined;
}

/** Null marks the variable as removed. */
export function setVariable(environment: Environment, name: string, value: string | null, isHidden = false): void {
  if (!Object.hasOwn(environment, name) && Object.keys(environment).length >= MAX_VARIABLES)
    throw failed(`too many variables: at most ${MAX_VARIABLES}`);
  // Assigning would lose a variable named __proto__.
  const entry = isHidden ? { value, isHidden } : { value };
  Object.defineProperty(environment, name, { value: entry, enumerable: true, writable: true, configurable: true });
}

/** For formats and `$NAME`, which see hidden variables too. */
export function lookUpVariable(server: TmuxServer, name: string, session?: TmuxSession): string | undefined {
  const own = session && variableIn(session.environment, name);
  return (own ?? variableIn(server.environment, name))?.value ?? undefined;
}

/** Gives a new server the environment of whoever started it, and the options that follow from that. */
export function inheritEnvironment(server: TmuxServer, variables: Variables, shell: string): void {
  server.environment = Object.fromEntries(Object.entries(variables).map(([name, value]) => [name, { value }]));
  server.options.session["default-shell"] = shell;
  const editor = variables.VISUAL ?? variables.EDITOR;
  if (editor === undefined) return;
  server.options.server.editor = editor;
  if (!basename(editor).includes("vi")) return;
  server.options.session["status-keys"] = "vi";
  server.options.window["mode-keys"] = "vi";
}

/** Takes the variables in `update-environment` from a client that starts or attaches a session. */
export function updateEnvironment(
  server: TmuxServer,
  environment: Environment,
  variables: Variables,
  session?: TmuxSession,
): void {
  for (const pattern of option(server, "update-environment", session)) {
    const glob = new Bun.Glob(pattern);
    const names = Object.keys(variables).filter((name) => glob.match(name));
    for (const name of names) {
      setVariable(environment, name, variables[name]!);
      environment[name]!.isFromClient = true;
    }
    if (names.length === 0) setVariable(environment, pattern, null);
  }
}

/** All the variables of a new pane or job, but for `TMUX_PANE`. */
export function variablesFor(
  server: TmuxServer,
  session?: Pick<TmuxSession, "id" | "environment">,
): Record<string, string> {
  const entries = Object.entries({ ...server.environment, ...session?.environment });
  return {
    ...Object.fromEntries(
      entries.flatMap(([name, { value, isHidden }]) => (value === null || isHidden ? [] : [[name, value]])),
    ),
    TERM: option(server, "default-terminal"),
    TERM_PROGRAM: "tmux",
    TERM_PROGRAM_VERSION: "3.6a",
    COLORTERM: "truecolor",
    TMUX: `${server.host.socketPath},${process.pid},${session?.id ?? -1}`,
  };
}
