import { bind, check, Errno, errno } from "../ffi/libc.ts";
import { system } from "../ffi/system.ts";
import { fs } from "../files/fs.ts";
import { inodeOf } from "../files/inode.ts";
import { close } from "../ipc/descriptor.ts";

const libc = bind({
  tcgetattr: { args: ["i32", "ptr"], returns: "i32" },
  tcsetattr: { args: ["i32", "i32", "ptr"], returns: "i32" },
  cfmakeraw: { args: ["ptr"], returns: "void" },
  ttyname: { args: ["i32"], returns: "cstring" },
});

const [TCSANOW, TCSAFLUSH] = [0, 2];
/** More than struct termios takes anywhere. */
const TERMIOS_BYTES = 256;
const [LOCAL_FLAGS_AT, ICANON, ECHO] = process.platform === "darwin" ? [24, 0x100, 8] : [12, 2, 8];
const [OUTPUT_FLAGS_AT, ONLCR] = process.platform === "darwin" ? [8, 2] : [4, 4];
const [ICRNL, OPOST] = [0x100, 1];

export interface WindowSize {
  columns: number;
  rows: number;
  /** In pixels, or 0 if unknown. */
  width?: number;
  height?: number;
}

/** Names a terminal device so that another process can open the very same one. */
export interface TtyIdentity {
  path: string;
  device: number;
  inode: number;
}

function settingsOf(fd: number): Uint8Array | undefined {
  const termios = new Uint8Array(TERMIOS_BYTES);
  return libc.tcgetattr(fd, termios) === 0 ? termios : undefined;
}

export function isTerminal(fd: number): boolean {
  return settingsOf(fd) !== undefined;
}

/**
 * Keeps what has been typed so far. Returns a function that restores the settings and drops unread input. With
 * `mapsNewlines`, Return is still read as a newline, and a newline is still written with a carriage return.
 */
export function enterRawMode(fd: number, mapsNewlines = false): () => void {
  const before = new Uint8Array(TERMIOS_BYTES);
  check(libc.tcgetattr(fd, before));
  const raw = before.slice();
  libc.cfmakeraw(raw);
  const flags = new DataView(raw.buffer);
  if (mapsNewlines) flags.setUint32(0, flags.getUint32(0, true) | ICRNL, true);
  if (mapsNewlines) flags.setUint32(OUTPUT_FLAGS_AT, OPOST | ONLCR, true);
  check(libc.tcsetattr(fd, TCSANOW, raw));
  return () => restore(fd, TCSAFLUSH, before);
}

/** A signal may interrupt the wait for output. Any other failure means that the terminal has gone. */
function restore(fd: number, when: number, termios: Uint8Array): void {
  while (libc.tcsetattr(fd, when, termios) < 0 && errno() === Errno.EINTR);
}

/** A terminal's settings as text, for another process to put back. */
export function saveSettings(fd: number): string | undefined {
  return settingsOf(fd)?.toBase64();
}

/** Undoes another process's `enterRawMode`, unless a shell has chosen settings of its own since. */
export function leaveRawMode(fd: number, saved: string): void {
  const before = Buffer.alloc(TERMIOS_BYTES);
  before.write(saved, "base64");
  const raw = Buffer.from(before);
  libc.cfmakeraw(raw);
  if (saveSettings(fd) === raw.toBase64()) restore(fd, TCSANOW, before);
}

function localFlags(termios: Uint8Array | undefined): number {
  return termios ? new DataView(termios.buffer).getUint32(LOCAL_FLAGS_AT, true) : 0;
}

/** The user's own settings, unless a line editor or a full-screen program has put its own in their place. */
export function shellSettings(fd: number): string | undefined {
  const termios = settingsOf(fd);
  const flags = localFlags(termios);
  return flags & ICANON && flags & ECHO ? termios?.toBase64() : undefined;
}

/** Whether the system gathers input into lines, so that a program gets none of it before Enter. */
export function isCanonical(fd: number): boolean {
  return (localFlags(settingsOf(fd)) & ICANON) !== 0;
}

export function echoesInput(fd: number): boolean {
  return (localFlags(settingsOf(fd)) & ECHO) !== 0;
}

/** How many bytes of input a read from the terminal would find. */
export function unreadInput(fd: number): number {
  const count = new Int32Array(1);
  system.ioctl(fd, system.constants.FIONREAD, count);
  return count[0]!;
}

/** Gives a new terminal the settings from `shellSettings`, if any. Its input is always UTF-8. */
export function setUpTerminal(fd: number, saved: string | undefined): void {
  const termios = Buffer.alloc(TERMIOS_BYTES);
  if (saved === undefined) check(libc.tcgetattr(fd, termios));
  else termios.write(saved, "base64");
  system.enableUtf8(termios);
  check(libc.tcsetattr(fd, TCSANOW, termios));
}

/** All zeros if the size is unknown, as it is once the terminal has gone. */
export function windowSize(fd: number): Required<WindowSize> {
  const fields = new Uint16Array(4);
  system.ioctl(fd, system.constants.TIOCGWINSZ, fields);
  const [rows = 0, columns = 0, width = 0, height = 0] = fields;
  return { columns, rows, width, height };
}

export function setWindowSize(fd: number, { columns, rows, width = 0, height = 0 }: WindowSize): void {
  const result = system.ioctl(fd, system.constants.TIOCSWINSZ, Uint16Array.of(rows, columns, width, height));
  // On macOS a master has no size to set once its program has gone, which may not have been noticed yet.
  if (result < 0 && errno() !== Errno.ENOTTY) check(result);
}

export function identifyTty(fd: number): TtyIdentity | undefined {
  const path = String(libc.ttyname(fd) ?? "");
  if (!path) return undefined;
  const { dev, ino } = inodeOf(fd);
  return { path, device: dev, inode: ino };
}

/** Opens a terminal afresh, so that making it non-blocking affects no other process. */
export function openTerminalDevice(path: string): number {
  const { O_NOCTTY, O_NONBLOCK, O_CLOEXEC } = system.constants;
  return fs().openSync(path, fs().constants.O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC);
}

export function openTty(path: string): number | undefined {
  try {
    return openTerminalDevice(path);
  } catch {
    return undefined;
  }
}

/** In another container the same path is another terminal, so the file's identity is checked too. */
export function openSameTty({ path, device, inode }: TtyIdentity): number | undefined {
  const fd = openTty(path);
  if (fd === undefined) return undefined;
  const { dev, ino } = inodeOf(fd);
  if (dev === device && ino === inode && isTerminal(fd)) return fd;
  close(fd);
  return undefined;
}
