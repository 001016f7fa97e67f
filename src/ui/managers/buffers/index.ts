import { failed, messageOf } from "../../../base/errors.ts";
import { printable } from "../../../base/printable.ts";
import type { Plugin, PluginEvent, PluginHost } from "../../../plugins/api/api.ts";
import type { PasteBuffer } from "../../../session/text/paste-buffers.ts";
import { TextField } from "../../kit/field.ts";
import type { Page } from "../../kit/frame.ts";
import type { Line } from "../../kit/line.ts";
import { List } from "../../kit/list.ts";
import { Manager } from "../../kit/manager.ts";
import { CANCEL_KEYS } from "../../kit/page.ts";

/** The search runs on the server's loop at every key, so it looks at only this much of each buffer. */
const SEARCHED_BYTES = 64 * 1024;
const PREVIEW_ROWS = 4;
const EXCERPT_LENGTH = 200;
/** How much of a long line is shown ahead of a match. */
const LEAD = 20;

interface Entry {
  buffer: PasteBuffer;
  /** Its text from just before the first match, or else from its start. */
  excerpt: string;
}

function literal(word: string): RegExp {
  return new RegExp(word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "iu");
}

/** Undefined unless each of the words is in the buffer's name or text. */
function entryFor(buffer: PasteBuffer, words: readonly RegExp[]): Entry | undefined {
  const text = buffer.read(words.length > 0 ? SEARCHED_BYTES : PREVIEW_ROWS * EXCERPT_LENGTH);
  if (!words.every((word) => (!buffer.isAutomatic && word.test(buffer.name)) || word.test(text))) return undefined;
  const at = Math.max(0, words[0] ? text.search(words[0]) : 0);
  const start = at === 0 ? 0 : Math.max(text.lastIndexOf("\n", at) + 1, at - LEAD);
  return { buffer, excerpt: text.slice(start, start + PREVIEW_ROWS * EXCERPT_LENGTH) };
}

function sizeOf({ bytes }: PasteBuffer): string {
  return bytes < 1024 ? `${bytes} B` : `${Math.round(bytes / 1024)} KiB`;
}

/** Searches the paste buffers, and pastes one into the pane that it was opened over. */
class BufferPicker extends Manager {
  private readonly search = new TextField("Paste:", "type to search what you have copied");
  private readonly entries = new List<Entry>({
    columns: [
      { text: ({ excerpt }) => printable(excerpt.replace(/\s+/g, " ").trim().slice(0, EXCERPT_LENGTH)), widest: 48 },
      { text: ({ buffer }) => buffer.name, tone: ({ buffer }) => (buffer.isAutomatic ? "faint" : "name"), widest: 16 },
      { text: ({ buffer }) => sizeOf(buffer), tone: "faint" },
    ],
    identity: ({ buffer }) => buffer.name,
  });
  /** Why there is nothing to list. */
  private emptiness: string | undefined;

  constructor(host: PluginHost) {
    super(host, "Paste Buffers");
    this.refresh();
  }

  protected override receive(event: PluginEvent): void {
    if (event.type === "ClientUpdate") this.refresh();
  }

  protected override edited(): void {
    this.refresh();
    this.entries.press("Home");
  }

  protected page(): Page {
    const close = { keys: CANCEL_KEYS, label: "Close", run: () => this.returnAndRun(() => []) };
    const entry = this.entries.selected;
    if (!entry)
      return { top: [this.search, [], ...this.ink.wrap(this.emptiness ?? "", this.columns, "faint")], keys: [close] };
    const { buffer, excerpt } = entry;
    const lines = excerpt.split(/\r?\n/);
    const preview = (row: number): Line => [this.ink.text(printable(lines[row] ?? "", " "), "faint")];
    return {
      top: [this.search],
      body: this.entries,
      bottom: Array.from({ length: PREVIEW_ROWS }, (_, row) => preview(row)),
      keys: [
        { keys: ["Enter"], label: "Paste", run: () => this.pasteBack(buffer) },
        close,
        { keys: ["Tab"], label: "Copy", run: () => this.copy(buffer) },
        { keys: ["Ctrl x"], label: "Delete", run: () => this.remove(buffer) },
      ],
    };
  }

  private refresh(): void {
    const words = this.search.text.split(" ").filter(Boolean).map(literal);
    try {
      const all = this.host.buffers().list();
      this.entries.setItems(all.flatMap((buffer) => entryFor(buffer, words) ?? []));
      this.emptiness = all.length > 0 ? "Nothing matches." : "Nothing has been copied yet.";
    } catch (error) {
      this.emptiness = messageOf(error);
    }
  }

  private pasteBack({ name }: PasteBuffer): unknown {
    return this.returnAndRun((paneId) => {
      if (paneId === undefined) throw failed("The pane that this was to be pasted into has gone.");
      return [{ name: "paste-buffer", args: { bufferName: name } }];
    });
  }

  private copy(buffer: PasteBuffer): unknown {
    const text = buffer.read();
    if (text === "") return this.refresh();
    this.host.command("CopyToClipboard", text);
    return this.returnAndRun(() => []);
  }

  private remove(buffer: PasteBuffer): void {
    this.host.buffers().remove(buffer);
    this.refresh();
  }
}

export function start(host: PluginHost): Plugin {
  return new BufferPicker(host);
}
