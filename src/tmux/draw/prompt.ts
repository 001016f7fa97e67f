// A question on a client's status line. The line is edited with girih's own editor, to which vi's keys are translated.

import type { InputEvent } from "../../input/decoder.ts";
import { type Key, keyText } from "../../input/key.ts";
import { LineEditor, MAX_FIELD_BYTES } from "../../session/focus/text-field.ts";
import { colorText, usualRgb } from "../../vt/palette.ts";
import { textWidth } from "../../vt/width.ts";
import { findBuffer } from "../buffers.ts";
import { keyNameOf, keyOfName } from "../keys/names.ts";
import type { TmuxClient, TmuxServer } from "../model.ts";
import { option } from "../options/read.ts";
import { cellsOf, putCells } from "../styles/cells.ts";
import { parseColour, ttyColour } from "../styles/colour.ts";
import { drawFormat } from "../styles/draw-format.ts";
import { escapeStyles, styledWidth } from "../styles/text.ts";
import { type Completion, commonStart, completionsOf } from "./completion.ts";
import { optionLook } from "./look.ts";
import { openMenu, usualMenuLooks } from "./menu.ts";
import { clearMessage } from "./message.ts";
import { messageRow } from "./message-row.ts";
import { closeOverlay, type Overlay, openOverlay, type Painting, paintingOf } from "./overlay.ts";
import { addToHistory, historyLines, loadHistory, type PromptType } from "./prompt-history.ts";
import { redraw } from "./redraw.ts";
import { type Viewport, viewportOf } from "./viewport.ts";
import { cursorShape } from "./window.ts";

export interface Question {
  /** Styled text. */
  label: string;
  input?: string;
  type?: PromptType;
  /** In place of a line: one character, the name of one key, or digits up to another key. */
  accepts?: "character" | "key" | "number" | undefined;
  /** Makes it incremental. The text follows `=`, or `+` or `-` when the next or the previous match is asked for. */
  changed?: ((text: string) => void) | undefined;
  /** Called once, with nothing if it was cancelled. */
  answered(text: string | undefined): void;
}

/** In vi's command mode, the keys that each stands for. `i` goes back to inserting. */
const VI_COMMANDS: Readonly<Record<string, readonly string[]>> = {
  i: ["i"],
  a: ["Right", "i"],
  A: ["End", "i"],
  I: ["Home", "i"],
  C: ["C-k", "i"],
  s: ["DC", "i"],
  S: ["C-u", "i"],
  h: ["Left"],
  l: ["Right"],
  j: ["Down"],
  k: ["Up"],
  "0": ["Home"],
  "^": ["Home"],
  $: ["End"],
  b: ["M-b"],
  B: ["M-b"],
  e: ["M-f"],
  E: ["M-f"],
  w: ["M-f", "M-f", "M-b"],
  W: ["M-f", "M-f", "M-b"],
  d: ["C-u"],
  D: ["C-k"],
  x: ["DC"],
  X: ["BSpace"],
  p: ["C-y"],
  q: ["C-c"],
  BSpace: ["Left"],
  Escape: [],
};
const MOST_COMPLETIONS = 10;

/** The control character that a key types, if it has one. */
function controlOf(name: string): string | undefined {
  if (/^C-[a-z]$/.test(name)) return String.fromCharCode(name.charCodeAt(2) & 0x1f);
  return { Enter: "\r", Tab: "\t" }[name];
}

class Prompt implements Overlay {
  private readonly editor = new LineEditor();
  private readonly pasted = new TextDecoder();
  private readonly type: PromptType;
  private answer: string | undefined;
  private isInCommandMode = false;
  /** How many lines back in the history it is. */
  private back = 0;
  /** Until a word has been deleted, `C-y` inserts the newest paste buffer. */
  private hasDeletedWord = false;

  constructor(
    private readonly server: TmuxServer,
    private readonly client: TmuxClient,
    private readonly question: Question,
  ) {
    this.type = question.type ?? "command";
    if (!question.changed) this.editor.text = question.input ?? "";
  }

  draw(viewport: Viewport): Painting[] {
    const { server, editor, client } = this;
    const { session } = client;
    const scope = { client, session };
    const { y, columns } = messageRow(server, scope, viewport);
    const look = optionLook(server, this.isInCommandMode ? "message-command-style" : "message-style", scope);
    const { cells } = drawFormat(this.question.label, columns, look);
    const start = Math.min(styledWidth(this.question.label), columns - 1);
    const caret = textWidth(editor.text.slice(0, editor.caret));
    const hidden = Math.max(0, start + caret - columns + 1);
    putCells(cells, start, cellsOf(editor.text, look).slice(hidden));
    const { rect, rows } = paintingOf(0, y, [cells]);
    const colour = ttyColour(parseColour(option(server, "prompt-cursor-colour", session)) ?? 0);
    const shape = cursorShape(option(server, "prompt-cursor-style", session));
    const cursor = `\x1b[${start + caret - hidden + 1}G\x1b[${shape} q${colour ? `\x1b]12;${colorText(usualRgb(colour))}\x07` : ""}`;
    return [{ rect, rows: [rows[0] + cursor], hasCursor: true }];
  }

  take(event: InputEvent): boolean {
    if (event.type === "mouse") return false;
    const before = this.editor.text;
    if (event.type === "paste" && !this.question.accepts)
      this.editor.insert(this.pasted.decode(event.bytes, { stream: true }));
    if (event.type === "key" && event.key.action !== "release" && !this.press(event.key)) return false;
    if (this.editor.text !== before) this.question.changed?.(`=${this.editor.text}`);
    redraw(this.client);
    return true;
  }

  closed(): void {
    this.question.answered(this.answer);
  }

  private finish(answer: string | undefined): void {
    this.answer = answer;
    closeOverlay(this.client, "prompt");
  }

  private press(key: Key): boolean {
    const [name, text] = [keyNameOf(key), keyText(key)];
    const { accepts } = this.question;
    // A modifier by itself is no answer.
    if (name === undefined && text === undefined) return true;
    if (accepts === "key") this.finish(name ?? text);
    else if (accepts === "character") this.finish(text ?? controlOf(name!));
    else if (accepts === "number" && !/^\d$/.test(text ?? "")) {
      this.finish(this.editor.text);
      return false;
    } else if (this.isInCommandMode) this.command(name ?? "", key);
    else if (name === "Escape" && option(this.server, "status-keys", this.client.session) === "vi")
      this.isInCommandMode = true;
    else this.edit(name, key);
    return true;
  }

  private command(name: string, key: Key): void {
    const steps = Object.hasOwn(VI_COMMANDS, name) ? VI_COMMANDS[name] : undefined;
    if (!steps && keyText(key) === undefined) this.edit(name, key);
    for (const step of steps ?? []) {
      if (step === "i") this.isInCommandMode = false;
      else this.edit(step, keyOfName(step)!);
    }
  }

  private edit(name: string | undefined, key: Key): void {
    const { editor, server } = this;
    this.hasDeletedWord ||= name === "C-w";
    if (name === "Enter" || name === "KPEnter" || name === "C-j" || name === "C-m") {
      addToHistory(server, this.type, editor.text);
      this.finish(editor.text);
    } else if (name === "Escape" || name === "C-c" || name === "C-g") this.finish(undefined);
    else if (name === "Up" || name === "C-p") this.recall(1);
    else if (name === "Down" || name === "C-n") this.recall(-1);
    else if (name === "C-r" || name === "C-s") this.searchOn(name === "C-r" ? "-" : "+");
    else if (name === "Tab") this.complete();
    else if (name === "C-u") editor.text = "";
    else if (name === "C-y" && !this.hasDeletedWord) editor.insert(this.bufferLine());
    else editor.press(key);
  }

  private bufferLine(): string {
    const buffer = findBuffer(this.server, undefined, this.client);
    return buffer ? buffer.read(MAX_FIELD_BYTES).split("\n", 1)[0]! : "";
  }

  private recall(step: number): void {
    const lines = historyLines(this.server, this.type);
    if (step > 0 && this.back >= lines.length) return;
    this.back = Math.max(0, this.back + step);
    this.editor.text = lines[lines.length - this.back] ?? "";
  }

  /** With nothing typed, it takes up the last search. */
  private searchOn(direction: string): void {
    const { changed, input = "" } = this.question;
    if (changed && this.editor.text === "") this.editor.text = input;
    else changed?.(direction + this.editor.text);
  }

  private complete(): void {
    const { server, client, editor } = this;
    const [before, after] = [editor.text.slice(0, editor.caret), editor.text.slice(editor.caret)];
    const start = before.lastIndexOf(" ") + 1;
    const word = before.slice(start);
    const found = completionsOf(server, client.session, this.type, word, start === 0);
    const put = (text: string): void => {
      editor.text = before.slice(0, start) + text + after;
      editor.moveTo(start + text.length);
    };
    const common = commonStart(found);
    if (found.length === 1) put(this.type === "command" && !word.startsWith("-") ? `${common} ` : common);
    else if (common.length > word.length) put(common);
    else if (found.length > 1 && client.viewer) this.offer(found, textWidth(before.slice(0, start)), put);
  }

  private offer(found: readonly Completion[], column: number, put: (text: string) => void): void {
    const { server, client } = this;
    const { area } = viewportOf(server, client)!;
    const shown = found.slice(-Math.max(1, Math.min(MOST_COMPLETIONS, area.rows - 2)));
    const items = shown.map(({ label }, index) => ({
      name: escapeStyles(label),
      key: String(index),
      isDisabled: false,
    }));
    openMenu(server, client, {
      ...usualMenuLooks(server, { client, session: client.session, window: client.session?.current.window }),
      title: "",
      items,
      selected: 0,
      mouse: "ignored",
      place: ({ rows }) => ({
        x: styledWidth(this.question.label) + column - 2,
        y: area.y > 0 ? area.y : area.rows - rows,
      }),
      chosen: (index) => {
        if (index !== undefined) put(shown[index]!.text);
        if (index !== undefined && this.type === "window-target") this.finish(this.editor.text);
      },
    });
  }
}

/** Replaces any prompt that the client has. */
export function openPrompt(server: TmuxServer, client: TmuxClient, question: Question): void {
  void loadHistory(server);
  clearMessage(client);
  openOverlay(client, "prompt", new Prompt(server, client, question));
  question.changed?.("=");
}
