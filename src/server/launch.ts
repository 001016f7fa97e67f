import { mkdirSync, rmSync } from "node:fs";
import { version } from "../../package.json";
import type { Launch } from "../os/launch-request.ts";
import { linksFolder, pointLink } from "../os/links.ts";
import { installedExecutable } from "../os/self.ts";
import { failed, type UserError } from "../protocol/errors.ts";
import type { Pane, Session } from "../session/state.ts";
import { editorCommand } from "./editor.ts";
import { sessionVariables } from "./environment.ts";

const DEFAULT_PATH = "/usr/local/bin:/usr/bin:/bin";
/** A shell that ends sooner than this, with no key typed, never got going. A slow profile may fail late. */
const [EARLY_SUCCESS_MS, EARLY_FAILURE_MS] = [500, 10_000];
/** The statuses of SIGHUP, SIGINT, SIGKILL and SIGTERM: somebody has ended the shell on purpose. */
const ENDED_BY_OTHERS = [129, 130, 137, 143];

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

/** A shell that exits as it starts has usually said why, and its pane has to stay for that to be read. */
export function earlyExit(
  pane: Pane,
  status: number | null,
  untouchedSince: number | undefined,
): UserError | undefined {
  if (pane.program.kind !== "shell" || untouchedSince === undefined) return undefined;
  if (status === null || ENDED_BY_OTHERS.includes(status)) return undefined;
  if (performance.now() - untouchedSince > (status === 0 ? EARLY_SUCCESS_MS : EARLY_FAILURE_MS)) return undefined;
  return failed(
    `The shell exited as it started, with status ${status}.`,
    "Enter tries again, and Ctrl c closes the pane.",
  );
}

export function cannotLaunch(pane: Pane, program: string, reason: string | undefined): UserError {
  if (pane.program.kind === "command")
    return failed(reason ? `Cannot run ${program}: ${reason}` : `Command not found: ${program}`);
  const [role, option, variable] =
    pane.program.kind === "edit" ? ["editor", "scrollback_editor", "EDITOR"] : ["shell", "default_shell", "SHELL"];
  return failed(
    `Cannot start the ${role} ${program}: ${reason ?? "it was not found"}.`,
    `Set ${option} in the config file, or ${variable}, to a program that exists.`,
  );
}

function argumentsFor({ config }: Session, program: Pane["program"]): readonly string[] {
  if (program.kind === "command") return program.argv;
  if (program.kind === "edit") return editorCommand(config, program);
  return [config.options.default_shell || process.env.SHELL || "/bin/sh"];
}

/** A shell whose directory has gone starts in one nearby. A command must not run anywhere but where it was told. */
export function launchFor(session: Session, pane: Pane): Launch {
  const { program, cwd } = pane;
  const env = environmentOf(session, pane, cwd);
  return { argv: argumentsFor(session, program), env, cwd, mayStartNearby: program.kind !== "command" };
}
