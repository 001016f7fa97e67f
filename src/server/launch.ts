import { mkdirSync, symlinkSync } from "node:fs";
import { dirname } from "node:path";
import { version } from "../../package.json";
import { findProgram, isEnterable } from "../os/files.ts";
import { homeFolder, runtimeFolder } from "../os/paths.ts";
import type { Launch } from "../os/pty.ts";
import { LaunchError } from "../session/host.ts";
import type { Pane, Session } from "../session/state.ts";
import { editorCommand } from "./editor.ts";

const DEFAULT_PATH = "/usr/local/bin:/usr/bin:/bin";

/** A folder of links to this executable, so that tools written for Zellij reach girih from inside a pane. */
function linkFolder(withZellij: boolean): string {
  const folder = `${runtimeFolder()}/bin-${Bun.hash.crc32(`${process.execPath} ${withZellij}`).toString(36)}`;
  for (const name of withZellij ? ["girih", "zellij"] : ["girih"]) {
    try {
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      symlinkSync(process.execPath, `${folder}/${name}`);
    } catch {
      // Usually it is there already. If not, the pane still works without it.
    }
  }
  return folder;
}

function environmentOf(session: Session, pane: Pane, cwd: string): Record<string, string> {
  const { env, options } = session.config;
  const links = linkFolder(options.zellij_shim);
  const { COLUMNS: _columns, LINES: _lines, ...inherited } = process.env;
  const path = (env.PATH ?? inherited.PATH ?? DEFAULT_PATH).split(":").filter((folder) => folder !== links);
  return {
    ...inherited,
    // Programs talk to girih's emulator, whatever terminal it is shown in.
    TERM: "xterm-256color",
    COLORTERM: "truecolor",
    ...env,
    PATH: [links, ...path].join(":"),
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
