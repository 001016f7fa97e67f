// The card of the selected pane as the user works it: by a choice's own key, or with all keys going to its dialog.

import { type Key, keyName, keyText, parseLiberalKey } from "../../input/key.ts";
import type { Size } from "../../layout/rect.ts";
import type { PluginMouse } from "../../plugins/api/api.ts";
import { lineWidth } from "../kit/line.ts";
import { type Button, type CardRow, drawCard, shortcutsOf } from "./card.ts";
import type { Conversation } from "./conversation.ts";
import type { PaneEntry } from "./entries.ts";
import { type Palette, paint } from "./palette.ts";

const PAGE_ROWS = 8;
const SCROLLS: Readonly<Record<string, number>> = { PageUp: PAGE_ROWS, PageDown: -PAGE_ROWS };
/** Esc itself goes back to the list, where leaving must never refuse a command. */
const SEND_ESCAPE = "Ctrl x";
const PASSED_ON: readonly string[] = ["Up", "Down", "Left", "Right", "Enter", "Tab", "Shift Tab", "Space", "Backspace"];
const ARROWS = Object.entries({ Up: "↑", Down: "↓", Left: "←", Right: "→" });

export class Answering {
  /** All keys are for the dialog, and none for the list. */
  private isActive = false;
  private scroll = 0;
  private rows: CardRow[] = [];

  constructor(readonly conversation: Conversation) {}

  /** Returns whether the key was the card's. */
  press(key: Key): boolean {
    const { conversation } = this;
    const { draft } = conversation;
    const name = keyName(key);
    // Once text can be typed, a letter may be the start of a sentence.
    const mayBeText = this.isActive && (draft.text !== "" || !/^\d$/.test(name));
    const isShortcut = !mayBeText && conversation.dialog && shortcutsOf(conversation.dialog).includes(name);
    if (Object.hasOwn(SCROLLS, name)) this.scroll += SCROLLS[name]!;
    else if (isShortcut) conversation.answer({ key: name });
    else if (name === SEND_ESCAPE) conversation.answer({ key: "Esc" });
    else if (this.isActive) this.pressActive(key, name);
    else if (name === "Tab" || name === "Right") this.isActive = true;
    else return false;
    return true;
  }

  paste(text: string): void {
    if (this.isActive) this.conversation.draft.insert(text);
  }

  /** Returns the key that a click stands for. */
  point({ action, x, y }: PluginMouse): Key | undefined {
    if (action === "wheel-up" || action === "wheel-down") this.scroll += action === "wheel-up" ? 1 : -1;
    if (action !== "click") return undefined;
    const name = this.rows[y]?.keyAt?.(x);
    if (name === undefined) this.isActive = true;
    return name === undefined ? undefined : parseLiberalKey(name);
  }

  draw(entry: PaneEntry, palette: Palette, room: Size): { columns: number; rows: string[] } {
    const { conversation } = this;
    this.isActive ||= conversation.hasStayed;
    conversation.hasStayed = false;
    const isAnswering = this.isActive;
    const { dialog, problem } = conversation;
    const state = { draft: conversation.draft, isAnswering, buttons: this.buttons(), scroll: this.scroll };
    const { rows, scroll } = drawCard({ entry, dialog, problem, ...state }, palette, room);
    [this.rows, this.scroll] = [rows, scroll];
    conversation.markDrawn();
    return { columns: lineWidth(rows[0]!.line), rows: rows.map(({ line }) => paint(line)) };
  }

  /** Text is gathered here and sent in one piece, since any single letter may be a dialog's shortcut. */
  private pressActive(key: Key, name: string): void {
    const { conversation } = this;
    const { draft } = conversation;
    const { text } = draft;
    if (name === "Esc" || name === "Ctrl c") {
      this.isActive = text !== "";
      draft.text = "";
    } else if (text === "" && PASSED_ON.includes(name)) conversation.answer({ key: name });
    else if (name === "Enter") conversation.sendDraft();
    else if (text !== "" || keyText(key) !== undefined) draft.press(key);
  }

  private buttons(): Button[] {
    const { dialog } = this.conversation;
    if (this.conversation.draft.text !== "")
      return [
        { key: "Enter", label: "type it there" },
        { key: "Esc", label: "clear" },
      ];
    if (this.isActive)
      return [
        ...ARROWS.map(([key, shown]) => ({ key, shown, label: "" })),
        { key: "Enter", label: "confirm" },
        { key: SEND_ESCAPE, label: "send Esc" },
        { key: "Esc", label: "back" },
      ];
    const shortcuts = dialog ? shortcutsOf(dialog) : [];
    return [
      ...shortcuts.map((key, index) => ({ key, label: index === shortcuts.length - 1 ? "choose" : "" })),
      { key: "Tab", label: "answer here" },
      { key: "Enter", label: "go there" },
    ];
  }
}
