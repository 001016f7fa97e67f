import { failed, type UserError } from "../base/errors.ts";
import { findProgram } from "../os/files/files.ts";

export interface Host {
  name: string;
  user?: string;
  port?: number;
}

/** ssh runs a command without the user's profile, so its PATH often lacks the folder that npm installs to. */
const USUAL_FOLDERS = [
  "~/.local/bin",
  "~/bin",
  "~/.npm-global/bin",
  "~/.bun/bin",
  "~/.volta/bin",
  "~/.nvm/versions/node/*/bin",
  "/usr/local/bin",
  "/opt/homebrew/bin",
  "/home/linuxbrew/.linuxbrew/bin",
];
const NOT_FOUND_STATUS = 127;
const SSH_FAILED_STATUS = 255;

/** The remote command is constant, and sh, csh and fish read it alike. The user's command line is sent on its standard input. */
const REMOTE_COMMAND =
  `exec sh -c 'for folder in ${USUAL_FOLDERS.join(" ")}; do ` +
  `if [ -x "$folder/girih" ]; then command -v girih >/dev/null || PATH=$PATH:$folder; fi; done; ` +
  `exec girih --remote'`;

/** A link that has gone silent is given up within 20 seconds. */
const OPTIONS = ["ServerAliveInterval=5", "ServerAliveCountMax=3", "RemoteCommand=none"];
/** While the terminal shows a session, ssh cannot ask anything on it. */
const UNATTENDED_OPTIONS = ["BatchMode=yes", "ConnectTimeout=10"];

export function sshCommand({ name, user, port }: Host, isUnattended: boolean): string[] {
  const ssh = findProgram("ssh", process.env.PATH ?? "", "/");
  if (!ssh) throw failed(`Cannot reach ${name}: there is no ssh on the PATH.`, "Install OpenSSH's client.");
  const options = [...OPTIONS, ...(isUnattended ? UNATTENDED_OPTIONS : [])];
  return [
    ssh,
    "-T",
    ...options.flatMap((option) => ["-o", option]),
    ...(user === undefined ? [] : ["-l", user]),
    ...(port === undefined ? [] : ["-p", `${port}`]),
    "--",
    name,
    REMOTE_COMMAND,
  ];
}

export interface SshFailure {
  error: UserError;
  /** Trying again would not help. */
  isLasting: boolean;
}

/** Why ssh ended before girih answered on the other machine, going by its status and what it said. */
export function explainFailure({ name }: Host, status: number, complaint: string): SshFailure {
  const lines = complaint.split("\n").map((line) => line.replace(/\p{Cc}/gu, "").trim());
  const lastWords = lines.findLast((line) => line !== "")?.replace(/^ssh: |\.$/g, "") ?? `exit status ${status}`;
  const lasting = (message: string, hint: string): SshFailure => ({ error: failed(message, hint), isLasting: true });
  if (status === NOT_FOUND_STATUS) {
    return lasting(
      `girih is not installed on ${name}, or is not on the PATH that ssh gives to commands there.`,
      "Install it there, or link it into ~/.local/bin.",
    );
  }
  if (status !== SSH_FAILED_STATUS) {
    return lasting(`girih did not start on ${name}: ${lastWords}.`, `See what \`ssh ${name} girih --version\` says.`);
  }
  const hint = `Check that \`ssh ${name}\` works.`;
  if (/Permission denied \(|Too many authentication failures/.test(complaint))
    return lasting(`${name} refused the login: ${lastWords}.`, hint);
  if (complaint.includes("Host key verification failed"))
    return lasting(`The host key of ${name} is unknown or has changed.`, hint);
  return { error: failed(`Cannot reach ${name}: ${lastWords}.`, hint), isLasting: false };
}

export function lostLink({ name }: Host): SshFailure {
  const message = `The link to ${name} closed before the command had finished.`;
  return { error: failed(message, "It may or may not have taken effect."), isLasting: false };
}
