import type { Command } from "../command.ts";
import * as buffers from "./buffers.ts";
import * as capture from "./capture.ts";
import * as choosers from "./choosers.ts";
import * as clients from "./clients.ts";
import * as displayMessage from "./display-message.ts";
import * as environment from "./environment.ts";
import * as keys from "./keys.ts";
import * as layouts from "./layouts.ts";
import * as links from "./links.ts";
import * as listCommands from "./list-commands.ts";
import * as lists from "./lists.ts";
import * as locking from "./locking.ts";
import * as movePanes from "./move-panes.ts";
import * as newSession from "./new-session.ts";
import * as options from "./options.ts";
import * as overlays from "./overlays.ts";
import * as panes from "./panes.ts";
import * as pipe from "./pipe.ts";
import * as prompts from "./prompts.ts";
import * as refresh from "./refresh.ts";
import * as respawn from "./respawn.ts";
import * as server from "./server.ts";
import * as sessions from "./sessions.ts";
import * as shell from "./shell.ts";
import * as sourceFile from "./source-file.ts";
import * as waitFor from "./wait-for.ts";
import * as windows from "./windows.ts";

const TOPICS: Readonly<Record<string, Command>>[] = [
  // One a line.
  choosers,
  buffers,
  refresh,
  respawn,
  pipe,
  capture,
  displayMessage,
  environment,
  clients,
  keys,
  layouts,
  links,
  movePanes,
  panes,
  listCommands,
  lists,
  locking,
  newSession,
  options,
  server,
  overlays,
  prompts,
  sessions,
  shell,
  sourceFile,
  waitFor,
  windows,
];

/** Every command, by name and in that order. A topic's file exports nothing but commands. */
export const COMMANDS: ReadonlyMap<string, Command> = new Map(
  TOPICS.flatMap((topic) => Object.values(topic))
    .sort((a, b) => (a.name < b.name ? -1 : 1))
    .map((command) => [command.name, command]),
);
