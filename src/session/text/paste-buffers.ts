// Paste buffers as actions and the picker see them. server/paste-buffers.ts keeps them.

export interface PasteBuffer {
  readonly name: string;
  /** Milliseconds since the epoch. */
  readonly createdAt: number;
  /** girih named it, and drops it when room is needed. */
  readonly isAutomatic: boolean;
  readonly bytes: number;
  /** With `mostBytes`, only its start. It is empty once the buffer has gone. */
  read(mostBytes?: number): string;
  /** A copy of its bytes, which need not be text. */
  readBytes(mostBytes?: number): Uint8Array;
}

/** The buffers that one client or script may use. */
export interface BufferAccess {
  /** The newest first. */
  list(): PasteBuffer[];
  /** Replaces the buffer of that name, or with no name adds an automatic one. Throws if there is no room. */
  set(name: string | undefined, content: string | Uint8Array, automaticPrefix?: string): PasteBuffer;
  /** It keeps its place in the list, is no longer automatic, and replaces any buffer of that name. */
  rename(buffer: PasteBuffer, name: string): void;
  remove(buffer: PasteBuffer): void;
}

export const MAX_BUFFER_BYTES = 4 * 1024 * 1024;
const SAMPLE_BYTES = 200;

/** The start of a buffer, on one line. */
export function sampleOf(buffer: PasteBuffer): string {
  const start = JSON.stringify(buffer.read(SAMPLE_BYTES)).slice(1, -1).replaceAll('\\"', '"');
  return buffer.bytes > SAMPLE_BYTES ? `${start}...` : start;
}
