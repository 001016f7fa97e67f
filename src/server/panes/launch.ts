import { version } from "../../../package.json";
import { failed, type UserError } from "../../base/errors.ts";
import type { Variables } from "../../base/process-defaults.ts";
import { statsOf } from "../../os/files/stats.ts";
import type { Launch, Shims } from "../../os/process/launch-request.ts";
import { installedExecutable } from "../../os/process/self.ts";
import { withoutShims } from "../../os/process/shell-hook.ts";
import { writeShims } from "../../os/process/shims.ts";
import { OF_AN_AGENT, OF_THE_OUTER_TTY } from "../../os/process/terminal-variables.ts";
import { type Environment, paneVariables, withoutPane } from "../../protocol/pane-variables.ts";
import type { ProgramStart } from "../../session/adapter.ts";
import type { Pane, Session } from "../../session/state.ts";
import { linksFolder } from "../../storage/links.ts";
import { fitsSocketAddress } from "../../storage/paths.ts";
import { editorCommand } from "./editor.ts";
import { linkAgent, sessionVariables } from "./environment.ts";

const DEFAULT_PATH = "/usr/local/bin:/usr/bin:/bin";
/** A shell that ends sooner than this, with no key typed, never got going. A slow profile may fail late. */
const [EARLY_SUCCESS_MS, EARLY_FAILURE_MS] = [500, 10_000];
/** The statuses of SIGHUP, SIGINT, SIGKILL and SIGTERM: somebody has ended the shell on purpose. */
const ENDED_BY_OTHERS = [129, 130, 137, 143];

/** Those with a `tmux` have a folder of their own, since some panes of a session may have it and others not. */
export function shimsOf({ links, config }: Session, hasTmux: boolean): Shims | undefined {
  if (!links?.shims) return undefined;
  const folder = hasTmux ? `${links.shims}-tmux` : links.shims;
  return { folder, executable: installedExecutable(), hasZellij: config.options.zellij_shim, hasTmux };
}

/** Finds or makes the session's shims and its link to the SSH agent. It touches the disk, so only a server's start may. */
export function refreshLinks(session: Session): void {
  const forShims = linksFolder(session.name, (path) => !path.includes(":"));
  const forAgent = linksFolder(session.name, (path) => fitsSocketAddress(`${path}/agent`));
  session.links = { shims: forShims && `${forShims}/bin`, agent: forAgent && `${forAgent}/agent` };
  const [usual, withTmux] = [shimsOf(session, false), shimsOf(session, true)];
  if (usual) writeShims(usual);
  if (withTmux && statsOf(withTmux.folder)) writeShims(withTmux);
  linkAgent(session);
}

function variablesOf(session: Session, own: Variables | undefined, start?: ProgramStart): Record<string, string> {
  if (!session.links) refreshLinks(session);
  const inherited = Object.entries(start?.inherited ?? sessionVariables(session)).filter(
    ([name]) => !OF_THE_OUTER_TTY.test(name) && !OF_AN_AGENT.test(name),
  );
  const variables: Record<string, string> = {
    ...Object.fromEntries(inherited),
    // Programs talk to girih's emulator, whatever terminal it is shown in.
    TERM: "xterm-256color",
    COLORTERM: "truecolor",
    TERM_PROGRAM: "girih",
    TERM_PROGRAM_VERSION: version,
    ...session.config.env,
    ...start?.added,
    ...own,
  };
  const shims = shimsOf(session, start !== undefined)?.folder;
  const path = withoutShims(variables.PATH ?? DEFAULT_PATH);
  return {
    ...variables,
    PATH: shims ? `${shims}:${path}` : path,
    GIRIH: version,
    ZELLIJ: "0",
  };
}

export function environmentOf(session: Session, pane: Pane, cwd: string, start?: ProgramStart): Record<string, string> {
  return { ...variablesOf(session, pane.env, start), PWD: cwd, ...paneVariables(session.name, pane) };
}

/** For a command of the config, which runs in no pane. `girih` in it finds the session. */
export function commandEnvironment(session: Session): Environment {
  return { ...withoutPane(variablesOf(session, undefined)), ZELLIJ_SESSION_NAME: session.name };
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

function commandFor({ config, defaults }: Session, program: Pane["program"]): Pick<Launch, "argv" | "preferredArgv"> {
  if (program.kind === "command") return { argv: program.argv };
  if (program.kind === "edit") return editorCommand(config, program, defaults.variables);
  return { argv: [config.options.default_shell || defaults.variables.SHELL || "/bin/sh"] };
}

/** A shell whose directory has gone starts in one nearby. A command must not run anywhere but where it was told. */
export function launchFor(session: Session, pane: Pane): Launch {
  const { program, cwd } = pane;
  const start = session.adapter?.programStart(pane);
  const env = environmentOf(session, pane, cwd, start);
  const loginShell = program.kind === "shell" ? start?.loginShell : undefined;
  const shims = shimsOf(session, start !== undefined);
  return {
    ...(loginShell ? { argv: [loginShell], isLogin: true } : commandFor(session, program)),
    env,
    cwd,
    mayStartNearby: program.kind !== "command",
    shims,
    keepsShimsFirst: program.kind === "shell" && (shims?.hasZellij || shims?.hasTmux),
    limits: session.defaults.limits,
    umask: session.defaults.umask,
  };
}
