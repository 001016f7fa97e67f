// girih's paste buffers, with tmux's limit and notifications.

import { failed } from "../base/errors.ts";
import { decodeOs, encodeOs } from "../base/os-string.ts";
import type { Client } from "../session/state.ts";
import type { BufferAccess, PasteBuffer } from "../session/text/paste-buffers.ts";
import { escapeControls } from "./language/quote.ts";
import { isWatcher } from "./lookup.ts";
import type { TmuxClient, TmuxServer } from "./model.ts";
import { option } from "./options/read.ts";

const SAMPLE_BYTES = 200;
const MAX_NAME_LENGTH = 1000;
const MAX_PASTE_BYTES = 16 * 1024 * 1024;

/** A web client has only its own buffers, here as in girih's actions. */
function accessOf(server: TmuxServer, client: TmuxClient | undefined): BufferAccess {
  const viewer = client?.viewer;
  return viewer?.client.isWeb ? viewer.home.clientRuntime.buffersOf(viewer.client) : server.host.buffers;
}

/** The newest first. */
export function listBuffers(server: TmuxServer, client?: TmuxClient): PasteBuffer[] {
  return client && isWatcher(client) ? [] : accessOf(server, client).list();
}

/** With no name, the newest automatic one. */
export function findBuffer(server: TmuxServer, name: string | undefined, client?: TmuxClient): PasteBuffer | undefined {
  return listBuffers(server, client).find((buffer) => (name === undefined ? buffer.isAutomatic : buffer.name === name));
}

function checkLength(name: string): void {
  if (name.length > MAX_NAME_LENGTH) throw failed(`buffer name too long: at most ${MAX_NAME_LENGTH} characters`);
}

/** With no name it adds an automatic buffer. Empty content changes nothing. */
export function storeBuffer(
  server: TmuxServer,
  name: string | undefined,
  content: string | Uint8Array,
  client?: TmuxClient,
  prefix?: string,
): PasteBuffer | undefined {
  if (content.length === 0) return undefined;
  if (name === "") throw failed("empty buffer name");
  checkLength(name ?? prefix ?? "");
  const isReplacing = name !== undefined && findBuffer(server, name, client) !== undefined;
  const buffer = accessOf(server, client).set(name, typeof content === "string" ? encodeOs(content) : content, prefix);
  if (isReplacing) server.events.emit({ name: "paste-buffer-deleted", buffer: buffer.name });
  bufferAdded(server, buffer);
  return buffer;
}

/** Applies `buffer-limit`, and announces the buffer. */
export function bufferAdded(server: TmuxServer, { name, isAutomatic }: PasteBuffer): void {
  const automatic = isAutomatic ? listBuffers(server).filter((buffer) => buffer.isAutomatic) : [];
  for (const old of automatic.slice(option(server, "buffer-limit")).reverse()) deleteBuffer(server, old);
  server.events.emit({ name: "paste-buffer-changed", buffer: name });
}

export function renameBuffer(server: TmuxServer, buffer: PasteBuffer, name: string, client?: TmuxClient): void {
  if (name === "") throw failed("new name is empty");
  if (name === buffer.name) return;
  checkLength(name);
  const isReplacing = findBuffer(server, name, client) !== undefined;
  accessOf(server, client).rename(buffer, name);
  if (isReplacing) server.events.emit({ name: "paste-buffer-deleted", buffer: name });
  server.events.emit({ name: "paste-buffer-deleted", buffer: buffer.name });
  server.events.emit({ name: "paste-buffer-changed", buffer: name });
}

export function deleteBuffer(server: TmuxServer, buffer: PasteBuffer): void {
  server.host.buffers.remove(buffer);
  server.events.emit({ name: "paste-buffer-deleted", buffer: buffer.name });
}

/** What `buffer_sample` has. */
export function bufferSample(buffer: PasteBuffer): string {
  const start = decodeOs(buffer.readBytes(SAMPLE_BYTES));
  // A zero byte is written short, unless a digit follows.
  const escaped = start.replace(/[^\0]+|\0/g, (part, at: number) =>
    part === "\0" && !/[0-7]/.test(start[at + 1] ?? "") ? "\\0" : escapeControls(part),
  );
  const bytes = Buffer.from(escaped);
  if (buffer.bytes <= SAMPLE_BYTES && bytes.length <= SAMPLE_BYTES) return escaped;
  return `${new TextDecoder().decode(bytes.subarray(0, SAMPLE_BYTES), { stream: true })}...`;
}

/** Puts text on the clipboard of an attached client. Whether `set-clipboard` allows that is for the caller to ask. */
export function copyToClipboard(client: TmuxClient, content: string | Uint8Array): void {
  if (isWatcher(client)) return;
  const { viewer, session } = client;
  const text = typeof content === "string" ? content : Buffer.from(content).toString();
  viewer?.home.clientRuntime.sendToClipboard(viewer.client, text);
  if (viewer && !session?.isOrdinary) dropCopyNotice(viewer.client);
}

/** tmux says nothing of a copy that has worked. */
export function dropCopyNotice(client: Client): void {
  if (client.notice?.level === "info") client.notice = undefined;
}

/** Puts `separator` in place of each line feed. */
export function withSeparator(bytes: Uint8Array, separator: string): Uint8Array {
  const lines = Buffer.from(bytes).toString("latin1").split("\n");
  const joint = Buffer.from(encodeOs(separator)).toString("latin1");
  if (joint.length * (lines.length - 1) > MAX_PASTE_BYTES) throw failed("the paste would be longer than 16 MiB");
  return Buffer.from(lines.join(joint), "latin1");
}
