// Where girih keeps things: the XDG folders, and the two folders that hold sessions' sockets.

import type { Stats } from "node:fs";
import { failed, invalid, messageOf } from "../base/errors.ts";
import { decodeOs } from "../base/os-string.ts";
import { fs } from "../os/files/fs.ts";
import { isSameFile, statsOf } from "../os/files/stats.ts";
import { currentVariables } from "../os/process/variables.ts";

export const SOCKET_SUFFIX = ".sock";
/** Marks a session's socket under a name that the session has given up. */
export const FORMER_SUFFIX = ".was";
/** The size of `sun_path`, less its terminator. */
const MAX_SOCKET_PATH_BYTES = process.platform === "darwin" ? 103 : 107;
/** What is left of that for a file's name after `/proc/self/fd/N/`. */
const MAX_SOCKET_FILE_BYTES = 85;

export function homeFolder(): string {
  return process.env.HOME || "/";
}

/** One of the XDG base folders. A relative value is to be ignored, their specification says. */
function xdgFolder(variable: string, fallback: string): string {
  const value = currentVariables()[variable];
  return value?.startsWith("/") ? value : `${homeFolder()}/${fallback}`;
}

export function configHome(): string {
  return xdgFolder("XDG_CONFIG_HOME", ".config");
}

export function cacheHome(): string {
  return xdgFolder("XDG_CACHE_HOME", ".cache");
}

export function dataHome(): string {
  return xdgFolder("XDG_DATA_HOME", ".local/share");
}

export function stateFolder(): string {
  return `${xdgFolder("XDG_STATE_HOME", ".local/state")}/girih`;
}

function socketFolderIn(base: string | undefined): string {
  const folder = base ? `${base}/girih` : `${process.env.TMPDIR || "/tmp"}/girih-${process.getuid?.()}`;
  return folder.startsWith("/") ? folder : `${process.cwd()}/${folder}`;
}

/** The usual value of `runtimeFolder`, found without touching the disk. */
export function usualRuntimeFolder(): string {
  return socketFolderIn(process.env.ZELLIJ_SOCKET_DIR || process.env.XDG_RUNTIME_DIR);
}

/** After `su`, XDG_RUNTIME_DIR names another user's folder, and on WSL or in a container it often names none. */
function isOwnFolder(path: string): boolean {
  try {
    fs().accessSync(`${path}/`, fs().constants.W_OK | fs().constants.X_OK);
    return fs().statSync(path).uid === process.getuid?.();
  } catch {
    return false;
  }
}

/** Holds the sockets of live sessions, apart from Zellij's. */
export function runtimeFolder(): string {
  const { ZELLIJ_SOCKET_DIR, XDG_RUNTIME_DIR } = process.env;
  const isUnusable = !ZELLIJ_SOCKET_DIR && XDG_RUNTIME_DIR && !isOwnFolder(XDG_RUNTIME_DIR);
  return isUnusable ? socketFolderIn(undefined) : usualRuntimeFolder();
}

let bootName: string | undefined;

/** Only Linux names each boot. Elsewhere the name is the machine's, which keeps machines apart too. */
function readBootName(): string {
  if (process.platform === "darwin") {
    // A Mac's host name follows the network that it is on. This folder dates from the system's installation.
    const { ino, birthtimeMs } = fs().statSync("/private/var/db");
    return shortHash(`${ino} ${Math.floor(birthtimeMs / 1000)}`);
  }
  try {
    return fs().readFileSync("/proc/sys/kernel/random/boot_id", "latin1").slice(0, 8);
  } catch {
    return shortHash(process.getBuiltinModule("node:os").hostname());
  }
}

/** CRC-32. `girih/client` needs it on Node too, and loading node:zlib for it would add 1.9 ms to a command. */
export function shortHash(text: string): string {
  let crc = -1;
  for (const byte of Buffer.from(text)) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  }
  return (~crc >>> 0).toString(36);
}

/** A home may be shared between hosts, and a socket means something only to the running system that made it. */
export function bootFolder(): string {
  bootName ??= readBootName();
  return `${stateFolder()}/live/${bootName}`;
}

/** Holds a second socket for each live session, since the runtime folder may not outlast the login. */
export function lastingFolder(): string {
  return `${bootFolder()}/${process.env.ZELLIJ_SOCKET_DIR ? shortHash(runtimeFolder()) : "default"}`;
}

/** Whoever can write in a folder can pose as a session, so it must be ours alone. */
export function isPrivate(stats: Pick<Stats, "uid" | "mode"> | undefined): boolean {
  const [KIND, FOLDER, OTHERS] = [0o170000, 0o040000, 0o077];
  return stats !== undefined && stats.uid === process.getuid?.() && (stats.mode & (KIND | OTHERS)) === FOLDER;
}

/** Returns false if the folder is absent. */
export function checkPrivate(folder: string): boolean {
  const stats = statsOf(folder);
  if (!stats) return false;
  if (isPrivate(stats)) return true;
  throw failed(
    `${folder} must be a folder that belongs to you, with mode 700.`,
    "Correct or remove it, or set ZELLIJ_SOCKET_DIR to another folder.",
  );
}

export function createRuntimeFolder(): string {
  const folder = runtimeFolder();
  try {
    fs().mkdirSync(folder, { recursive: true, mode: 0o700 });
  } catch (error) {
    throw failed(`Cannot create ${folder}: ${messageOf(error)}`, "Set ZELLIJ_SOCKET_DIR to a folder you can write in.");
  }
  checkPrivate(folder);
  return folder;
}

function isBarredFromNames(character: string): boolean {
  return character === "/" || character < " " || (character >= "\x7f" && character <= "\x9f");
}

export function checkSessionName(name: string): string {
  if (name.trim() === "" || name === "." || name === ".." || [...name].some(isBarredFromNames)) {
    throw invalid(
      `${JSON.stringify(name)} cannot name a session.`,
      'A name is not blank, "." or "..", and has no "/" or control characters.',
    );
  }
  return name;
}

export function fitsSocketAddress(path: string): boolean {
  return Buffer.byteLength(path) <= MAX_SOCKET_PATH_BYTES;
}

/** Linux reaches a file in a folder of any depth through a descriptor of that folder. */
function hasShortcut(file: string): boolean {
  return process.platform === "linux" && Buffer.byteLength(file) <= MAX_SOCKET_FILE_BYTES;
}

const openFolders = new Map<string, number>();

/** A path to the file that is short enough for a socket, if there is one. It may be good in this process only. */
export function socketAddress(folder: string, file: string): string | undefined {
  if (fitsSocketAddress(`${folder}/${file}`)) return `${folder}/${file}`;
  if (!hasShortcut(file)) return undefined;
  const { dev, ino } = fs().lstatSync(folder);
  const fd = openFolders.get(`${dev}:${ino}`) ?? fs().openSync(folder, "r");
  openFolders.set(`${dev}:${ino}`, fd);
  return `/proc/self/fd/${fd}/${file}`;
}

/** The runtime folder and the lasting one, if they exist. */
export function socketFolders(): string[] {
  const runtime = runtimeFolder();
  const lasting = lastingFolder();
  const folders = checkPrivate(runtime) ? [runtime] : [];
  if (isPrivate(statsOf(lasting))) folders.push(lasting);
  return folders;
}

/** Everywhere a session may be listening, in the order to try: one that has the name comes before one that had it. */
export function socketPaths(session: string): string[] {
  checkSessionName(session);
  const folders = socketFolders();
  const paths: string[] = [];
  for (const suffix of [SOCKET_SUFFIX, FORMER_SUFFIX]) {
    for (const folder of folders) {
      const address = socketAddress(folder, session + suffix);
      if (address) paths.push(address);
    }
  }
  return paths;
}

/** The path that reaches the session if it is live. Throws if no session could have the name. */
export function socketPath(session: string): string {
  let newest: { path: string; changed: number } | undefined;
  for (const path of socketPaths(session)) {
    // A socket that a killed server left in one folder is older than that of a live server in the other.
    const changed = statsOf(path)?.ctimeMs;
    if (changed !== undefined && changed > (newest?.changed ?? 0)) newest = { path, changed };
  }
  return newest?.path ?? checkSocketFits(runtimeFolder(), session);
}

/** Returns the socket's full path. */
export function checkSocketFits(folder: string, session: string): string {
  const path = `${folder}/${checkSessionName(session)}${SOCKET_SUFFIX}`;
  if (fitsSocketAddress(path) || hasShortcut(session + SOCKET_SUFFIX)) return path;
  throw failed(
    `The socket path ${path} is ${Buffer.byteLength(path)} bytes long, and the system's limit is ${MAX_SOCKET_PATH_BYTES}.`,
    "Use a shorter session name, or set ZELLIJ_SOCKET_DIR to a shorter folder.",
  );
}

/** Whether two names reach one session, as its present name and a former one do. */
export function isSameSession(name: string, other: string | undefined): boolean {
  if (name === other) return true;
  if (!other) return false;
  return socketFolders().some((folder) => {
    const socketOf = (session: string): Stats | undefined =>
      statsOf(`${folder}/${session}${SOCKET_SUFFIX}`) ?? statsOf(`${folder}/${session}${FORMER_SUFFIX}`);
    return isSameFile(socketOf(name), socketOf(other));
  });
}

/** The names that have a socket. A server that was killed leaves its socket behind. */
export function socketNames(): string[] {
  const files = socketFolders().flatMap((folder) => fs().readdirSync(folder));
  return [...new Set(files.filter((file) => file.endsWith(SOCKET_SUFFIX)))].map((file) =>
    file.slice(0, -SOCKET_SUFFIX.length),
  );
}

const lostFolder = process.env.GIRIH_LOST_FOLDER;
delete process.env.GIRIH_LOST_FOLDER;

/** The directory that the user is in. If that has been deleted, bin/girih has left it and says which it was. */
export function currentFolder(): string {
  const folder = lostFolder || process.cwd();
  // The runtime has put U+FFFD for bytes that are not UTF-8, which macOS does not allow in a name.
  const isMangled = folder.includes("\ufffd") && !lostFolder && process.platform === "linux";
  return isMangled ? decodeOs(fs().readlinkSync("/proc/self/cwd", "buffer")) : folder;
}
