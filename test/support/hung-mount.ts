import { dlopen } from "bun:ffi";
import { closeSync, constants, mkdtempSync, openSync, readSync, rmdirSync, writeSync } from "node:fs";

const [FUSE_INIT, FUSE_INTERRUPT] = [26, 36];
const [MNT_FORCE, MNT_DETACH] = [1, 2];
/** The kernel refuses a smaller buffer. */
const REQUEST_BYTES = 64 * 1024;
const [HEADER_BYTES, INIT_REPLY_BYTES] = [16, 64];
const POLL_MS = 5;

function loadLibc() {
  return dlopen("libc.so.6", {
    mount: { args: ["ptr", "ptr", "ptr", "u64", "ptr"], returns: "i32" },
    umount2: { args: ["ptr", "i32"], returns: "i32" },
  }).symbols;
}

const cString = (text: string): Buffer => Buffer.from(`${text}\0`);

/**
 * Covers a folder with a FUSE mount that takes requests and never answers, as sshfs does when its link drops. Whatever
 * then looks at a path in the folder cannot even be killed. Disposing of it fails those calls and uncovers the folder.
 * The process that makes one must not touch the folder meanwhile.
 */
export class HungMount implements Disposable {
  /** How many calls have been left waiting. */
  requests = 0;
  readonly #libc = loadLibc();
  readonly #device = openSync("/dev/fuse", constants.O_RDWR | constants.O_NONBLOCK);
  readonly #request = Buffer.alloc(REQUEST_BYTES);
  #poll: Timer | undefined;

  constructor(readonly path: string) {
    const options = `fd=${this.#device},rootmode=40000,user_id=0,group_id=0,default_permissions`;
    if (this.#libc.mount(cString("hung"), cString(path), cString("fuse"), 0, cString(options)) !== 0) {
      closeSync(this.#device);
      throw new Error(`Cannot mount on ${path}.`);
    }
    this.#takeRequests();
    this.#poll = setInterval(() => this.#takeRequests(), POLL_MS);
  }

  [Symbol.dispose](): void {
    if (!this.#poll) return;
    clearInterval(this.#poll);
    this.#poll = undefined;
    closeSync(this.#device);
    this.#libc.umount2(cString(this.path), MNT_FORCE | MNT_DETACH);
  }

  #takeRequests(): void {
    while (this.#read()) {
      const operation = this.#request.readUInt32LE(4);
      if (operation === FUSE_INIT) this.#greet();
      else if (operation !== FUSE_INTERRUPT) this.requests++;
    }
  }

  #read(): boolean {
    try {
      return readSync(this.#device, this.#request) > 0;
    } catch {
      // No request is waiting.
      return false;
    }
  }

  /** Agrees on version 7.31 of the protocol, with none of its options. */
  #greet(): void {
    const reply = Buffer.alloc(HEADER_BYTES + INIT_REPLY_BYTES);
    reply.writeUInt32LE(reply.length, 0);
    this.#request.copy(reply, 8, 8, 16);
    reply.writeUInt32LE(7, HEADER_BYTES);
    reply.writeUInt32LE(31, HEADER_BYTES + 4);
    writeSync(this.#device, reply);
  }
}

/** It takes Linux, root and /dev/fuse, which a container may lack, so its tests are skipped even in CI. */
export function canHangMounts(): boolean {
  const folder = mkdtempSync("/tmp/girih-mount-");
  try {
    new HungMount(folder)[Symbol.dispose]();
    return true;
  } catch {
    console.warn("Skipping the tests that need to mount a FUSE file system.");
    return false;
  } finally {
    rmdirSync(folder);
  }
}
