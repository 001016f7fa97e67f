import { lstatSync, mkdirSync, readdirSync } from "node:fs";
import { failed, invalid, messageOf } from "../protocol/errors.ts";

const SOCKET_SUFFIX = ".sock";
/** The size of `sun_path`, less its terminator. */
const MAX_SOCKET_PATH_BYTES = process.platform === "darwin" ? 103 : 107;

export function homeFolder(): string {
  return process.env.HOME || "/";
}

/** One of the XDG base folders. A relative value is to be ignored, their specification says. */
function xdgFolder(variable: string, fallback: string): string {
  const value = process.env[variable];
  return value?.startsWith("/") ? value : `${homeFolder()}/${fallback}`;
}

export function configHome(): string {
  return xdgFolder("XDG_CONFIG_HOME", ".config");
}

export function stateFolder(): string {
  return `${xdgFolder("XDG_STATE_HOME", ".local/state")}/girih`;
}

/** Holds the sockets of live sessions, apart from Zellij's. */
export function runtimeFolder(): string {
  const { ZELLIJ_SOCKET_DIR, XDG_RUNTIME_DIR, TMPDIR } = process.env;
  const base = ZELLIJ_SOCKET_DIR || XDG_RUNTIME_DIR;
  const folder = base ? `${base}/girih` : `${TMPDIR || "/tmp"}/girih-${process.getuid?.()}`;
  return folder.startsWith("/") ? folder : `${process.cwd()}/${folder}`;
}

/** Whoever can write in the folder can pose as a session, so it must be ours alone. Returns false if it is absent. */
function checkPrivate(folder: string): boolean {
  const stats = lstatSync(folder, { throwIfNoEntry: false });
  if (!stats) return false;
  if (stats.isDirectory() && stats.uid === process.getuid?.() && (stats.mode & 0o077) === 0) return true;
  throw failed(
    `${folder} must be a folder that belongs to you, with mode 700.`,
    "Correct or remove it, or set ZELLIJ_SOCKET_DIR to another folder.",
  );
}

export function createRuntimeFolder(): string {
  const folder = runtimeFolder();
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
  } catch (error) {
    throw failed(`Cannot create ${folder}: ${messageOf(error)}`, "Set ZELLIJ_SOCKET_DIR to a folder you can write in.");
  }
  checkPrivate(folder);
  return folder;
}

export function checkSessionName(name: string): string {
  if (name.trim() === "" || name === "." || name === ".." || /[/\x00-\x1f\x7f-\x9f]/.test(name)) {
    throw invalid(
      `${JSON.stringify(name)} cannot name a session.`,
      'A name is not blank, "." or "..", and has no "/" or control characters.',
    );
  }
  return name;
}

export function socketPath(session: string): string {
  const folder = runtimeFolder();
  const path = `${folder}/${checkSessionName(session)}${SOCKET_SUFFIX}`;
  const bytes = Buffer.byteLength(path);
  if (bytes > MAX_SOCKET_PATH_BYTES) {
    throw failed(
      `The socket path ${path} is ${bytes} bytes long, and the system's limit is ${MAX_SOCKET_PATH_BYTES}.`,
      "Use a shorter session name, or set ZELLIJ_SOCKET_DIR to a shorter folder.",
    );
  }
  checkPrivate(folder);
  return path;
}

/** The names that have a socket. A server that was killed leaves its socket behind. */
export function socketNames(): string[] {
  const folder = runtimeFolder();
  if (!checkPrivate(folder)) return [];
  const sockets = readdirSync(folder).filter((entry) => entry.endsWith(SOCKET_SUFFIX));
  return sockets.map((entry) => entry.slice(0, -SOCKET_SUFFIX.length));
}

const lostFolder = process.env.GIRIH_LOST_FOLDER;
delete process.env.GIRIH_LOST_FOLDER;

/** The directory that the user is in. If that has been deleted, bin/girih has left it and says which it was. */
export function currentFolder(): string {
  return lostFolder || process.cwd();
}
