import { mkdirSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { version } from "../../package.json";
import { findProgram, isEnterable } from "../os/files.ts";
import { linksFolder, pointLink } from "../os/links.ts";
import { homeFolder } from "../os/paths.ts";
import type { Launch } from "../os/pty.ts";
import { installedExecutable } from "../os/self.ts";
import { LaunchError } from "../session/host.ts";
import type { Pane, Session } from "../session/state.ts";
import { editorCommand } from "./editor.ts";
import { sessionVariables } from "./environment.ts";

const DEFAULT_PATH = "/usr/local/bin:/usr/bin:/bin";

/**
 * Points the links that panes have on PATH at this executable, so that tools written for Zellij reach girih too.
 * Returns their folder. Panes still work if there can be none.
 */
export function refreshLinks({ name, config }: Session): string | undefined {
  const links = linksFolder(name, (path) => !path.includes(":"));
  if (!links) return undefined;
  const folder = `${links}/bin`;
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    if (config.options.zellij_shim) pointLink(`${folder}/zellij`, installedExecutable());
    else rmSync(`${folder}/zellij`, { force: true });
  } catch {
    return undefined;
  }
  return pointLink(`${folder}/girih`, installedExecutable()) ? folder : undefined;
}

export function environmentOf(session: Session, pane: Pane, cwd: string): Record<string, string> {
  const { env } = session.config;
  const links = refreshLinks(session);
  const { COLUMNS: _columns, LINES: _lines, ...inherited } = sessionVariables(session);
  const path = pane.env?.PATH ?? env.PATH ?? inherited.PATH ?? DEFAULT_PATH;
  return {
    ...inherited,
    // Programs talk to girih's emulator, whatever terminal it is shown in.
    TERM: "xterm-256color",
    COLORTERM: "truecolor",
    ...env,
    ...pane.env,
    PATH: links ? `${links}:${path}` : path,
    PWD: cwd,
    GIRIH: version,
    ZELLIJ: "0",
    ZELLIJ_SESSION_NAME: session.name,
    ZELLIJ_PANE_ID: pane.id.replace("terminal_", ""),
  };
}

function nearestFolder(folder: string): string {
  if (isEnterable(folder)) return folder;
  const parent = dirname(folder);
  if (parent !== "/" && parent !== folder) return nearestFolder(parent);
  return isEnterable(homeFolder()) ? homeFolder() : "/";
}

export function cannotLaunch(pane: Pane, program: string, reason?: string): LaunchError {
  if (pane.program.kind === "command") {
    return new LaunchError({
      code: "failed",
      message: reason ? `Cannot run ${program}: ${reason}` : `Command not found: ${program}`,
    });
  }
  const [role, option, variable] =
    pane.program.kind === "edit" ? ["editor", "scrollback_editor", "EDITOR"] : ["shell", "default_shell", "SHELL"];
  return new LaunchError({
    code: "failed",
    message: `Cannot start the ${role} ${program}: ${reason ?? "it was not found"}.`,
    hint: `Set ${option} in the config file, or ${variable}, to a program that exists.`,
  });
}

function argumentsFor({ config }: Session, program: Pane["program"]): readonly string[] {
  if (program.kind === "command") return program.argv;
  if (program.kind === "edit") return editorCommand(config, program);
  return [config.options.default_shell || process.env.SHELL || "/bin/sh"];
}

/** A shell whose directory has gone starts in one nearby. A command must not run anywhere but where it was told. */
export function launchFor(session: Session, pane: Pane): Launch {
  const { program } = pane;
  if (program.kind === "command" && !isEnterable(pane.cwd))
    throw cannotLaunch(pane, program.argv[0]!, `no such directory: ${pane.cwd}`);
  const argv = argumentsFor(session, program);
  const cwd = nearestFolder(pane.cwd);
  const env = environmentOf(session, pane, cwd);
  const file = findProgram(argv[0]!, env.PATH ?? DEFAULT_PATH, cwd);
  if (!file) throw cannotLaunch(pane, argv[0]!);
  return { file, argv, cwd, env };
}
