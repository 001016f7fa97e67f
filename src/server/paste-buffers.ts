// The paste buffers of a server's sessions. They live in the arena, so they outlast a crash or an upgrade, and are never
// in a file.
//
// A buffer is one block: a `Header` as a line of JSON, and then the content. The block's serial orders the buffers, and its
// length is 0 until it is whole. This layout is part of the checkpoint's format.

import { conflict, failed } from "../base/errors.ts";
import { flag, number, optional, readAs, record, text } from "../base/shape.ts";
import type { Client } from "../session/state.ts";
import { type BufferAccess, MAX_BUFFER_BYTES, type PasteBuffer } from "../session/text/paste-buffers.ts";
import type { Arena, ArenaBlock } from "./recovery/arena.ts";

const MAX_TOTAL_BYTES = 32 * 1024 * 1024;
export const MAX_AUTOMATIC_BUFFERS = 200;
const MAX_NAMED = 200;
/** Panes' owner ids are positive. */
const ARENA_OWNER = -1;
const AUTOMATIC_PREFIX = "buffer";
const NEWLINE = 10;

interface Header {
  name: string;
  createdAt: number;
  isAutomatic: boolean;
  /** If a web client made it, the key of that client's session. */
  webSession?: string;
}

const headerShape = record<Header>({ name: text, createdAt: number, isAutomatic: flag, webSession: optional(text) });

interface Stored extends Header, PasteBuffer {
  name: string;
  createdAt: number;
  isAutomatic: boolean;
  block: ArenaBlock;
}

function contentOf({ bytes, length }: ArenaBlock): Buffer {
  return Buffer.from(bytes.buffer, bytes.byteOffset, length);
}

function totalBytes(buffers: readonly Stored[]): number {
  return buffers.reduce((sum, { bytes }) => sum + bytes, 0);
}

export class PasteBuffers {
  /** By name. */
  private readonly stored = new Map<string, Stored>();
  private serial = 0;
  private nextNumber = 0;

  constructor(private readonly arena: Arena) {
    for (const block of arena.claim(ARENA_OWNER).sort((a, b) => a.serial - b.serial)) {
      try {
        const { name, isAutomatic } = this.adopt(block);
        if (isAutomatic && /^buffer\d+$/.test(name))
          this.nextNumber = Math.max(this.nextNumber, Number(name.slice(AUTOMATIC_PREFIX.length)) + 1);
      } catch {
        // The last server died while it was writing this one.
        arena.release(block, false);
      }
    }
  }

  /**
   * A script, which has no `client`, may use them all, and a watcher none. They hold what was copied in sessions that
   * are not shared, so a web client has only those that web clients of its own session have made.
   */
  accessFor(sessionKey: string, client: Client | undefined): BufferAccess {
    if (client?.watching) throw failed("A watcher cannot use the paste buffers.");
    const webSession = client?.isWeb ? sessionKey : undefined;
    const isVisible = (buffer: Stored): boolean => webSession === undefined || buffer.webSession === webSession;
    const list = (): Stored[] => this.oldestFirst().filter(isVisible).reverse();
    const add = (name: string | undefined, content: Uint8Array, renamed?: Stored, prefix?: string): Stored => {
      const before = name === undefined ? undefined : this.stored.get(name);
      if (before && !isVisible(before)) throw conflict("A web client cannot replace that buffer.");
      return this.add(name, content, webSession, renamed, prefix);
    };
    return {
      list,
      set: (name, content, prefix) =>
        add(name, typeof content === "string" ? Buffer.from(content) : content, undefined, prefix),
      rename: (buffer, name) => {
        const found = list().find((each) => each === buffer);
        if (found) add(name, found.readBytes(), found);
      },
      remove: (buffer) => {
        const found = list().find((each) => each === buffer);
        if (found) this.remove(found);
      },
    };
  }

  private oldestFirst(): Stored[] {
    return [...this.stored.values()].sort((a, b) => a.block.serial - b.block.serial);
  }

  private add(
    name: string | undefined,
    content: Uint8Array,
    webSession: string | undefined,
    renamed?: Stored,
    prefix: string = AUTOMATIC_PREFIX,
  ): Stored {
    const bytes = content.length;
    if (bytes > MAX_BUFFER_BYTES) throw failed("A paste buffer holds at most 4 MiB.");
    const named = [...this.stored.values()].filter(
      (buffer) => !buffer.isAutomatic && buffer.name !== name && buffer !== renamed,
    );
    if (totalBytes(named) + bytes > MAX_TOTAL_BYTES || (name !== undefined && named.length >= MAX_NAMED))
      throw failed(
        `Named paste buffers have taken all the room, which is ${MAX_NAMED} buffers or 32 MiB.`,
        "Delete some with `girih action delete-buffer -b NAME`.",
      );
    const header: Header = {
      name: name ?? this.freshName(prefix),
      createdAt: renamed?.createdAt ?? Date.now(),
      isAutomatic: name === undefined,
      webSession,
    };
    const whole = Buffer.concat([Buffer.from(`${JSON.stringify(header)}\n`), content]);
    const serial = renamed?.block.serial ?? this.serial + 1;
    // The arena reuses a block only for one of the same size, so sizes are kept few.
    const block = this.arena.allocate(ARENA_OWNER, serial, 2 ** Math.ceil(Math.log2(whole.length)));
    if (!block) throw failed("The system has no shared memory left for a paste buffer.");
    block.bytes.set(whole);
    block.length = whole.length;
    const added = this.adopt(block);
    if (renamed && renamed.name !== name) this.remove(renamed);
    this.dropOldest();
    return added;
  }

  private freshName(prefix: string): string {
    while (this.stored.has(prefix + this.nextNumber)) this.nextNumber++;
    return prefix + this.nextNumber++;
  }

  /** Makes a block a buffer, in place of any with its name. */
  private adopt(block: ArenaBlock): Stored {
    const whole = contentOf(block);
    const content = whole.subarray(whole.indexOf(NEWLINE) + 1);
    const line = whole.toString("utf8", 0, whole.length - content.length);
    const header = readAs(headerShape, JSON.parse(line), "buffer", failed);
    const start = (mostBytes?: number): Buffer =>
      content.subarray(0, this.stored.get(header.name) === buffer ? mostBytes : 0);
    const buffer: Stored = {
      ...header,
      block,
      bytes: content.length,
      // Streaming leaves out a character that the limit would cut.
      read: (mostBytes) => new TextDecoder("utf-8", { ignoreBOM: true }).decode(start(mostBytes), { stream: true }),
      readBytes: (mostBytes) => Buffer.from(start(mostBytes)),
    };
    const before = this.stored.get(header.name);
    if (before) this.remove(before);
    this.stored.set(header.name, buffer);
    this.serial = Math.max(this.serial, block.serial);
    return buffer;
  }

  private dropOldest(): void {
    const all = this.oldestFirst();
    const automatic = all.filter(({ isAutomatic }) => isAutomatic);
    for (let bytes = totalBytes(all); automatic.length > MAX_AUTOMATIC_BUFFERS || bytes > MAX_TOTAL_BYTES; ) {
      const oldest = automatic.shift()!;
      bytes -= oldest.bytes;
      this.remove(oldest);
    }
  }

  private remove({ name, block }: Stored): void {
    this.stored.delete(name);
    block.length = 0;
    block.discard();
    this.arena.release(block, false);
  }
}
