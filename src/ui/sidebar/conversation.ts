// The dialog of the selected pane, and the answers to it. A key is sent only for a dialog that the user has seen.

import { messageOf } from "../../base/errors.ts";
import type { Fleet, PaneAddress } from "../../plugins/api/fleet.ts";
import type { Dialog, DialogAnswer } from "../../protocol/dialog.ts";
import { LineEditor } from "../../session/focus/text-field.ts";

/** A key that comes this soon after a dialog has appeared by itself was meant for what was there before. */
const READING_MS = 500;
const MAX_QUEUED = 16;
const ARROWS: readonly string[] = ["Up", "Down", "Left", "Right"];

function isArrow(answer: DialogAnswer): boolean {
  return "key" in answer && ARROWS.includes(answer.key);
}

export class Conversation {
  /** Undefined until it is known, and null while the pane has none. */
  dialog: Dialog | null | undefined;
  /** Why the last answer was not sent, or why there is no dialog. */
  problem: string | undefined;
  /** Set when a key has left the dialog open. Some take a number only to highlight its choice. */
  hasStayed = false;
  /** It is kept until the dialog has taken it, or the Enter that was to submit it would confirm something else. */
  readonly draft = new LineEditor();
  private drawn: Dialog | undefined;
  private readableAt = 0;
  private sending: DialogAnswer | undefined;
  private readonly queued: DialogAnswer[] = [];
  private following = new AbortController();
  private isClosed = false;

  /** `isExpected` says that the user has asked for this dialog, so that it takes an answer as soon as it is drawn. */
  constructor(
    private readonly fleet: Pick<Fleet, "followDialog" | "answer">,
    readonly pane: PaneAddress,
    private isExpected: boolean,
    private readonly changed: () => void,
  ) {
    this.follow();
  }

  /** Call when `dialog` has been put before the user. */
  markDrawn(): void {
    const { dialog } = this;
    // Another token for the same words means that someone else has typed there, and the screen may be about to change.
    const part = this.sending ? "wording" : "token";
    if (dialog && dialog[part] !== this.drawn?.[part] && !this.isExpected)
      this.readableAt = performance.now() + READING_MS;
    if (dialog !== undefined) this.isExpected = false;
    this.drawn = dialog ?? undefined;
  }

  /** An arrow only moves the highlight, so what is typed straight after one waits. */
  answer(answer: DialogAnswer): void {
    const { drawn, sending, queued } = this;
    const now = performance.now();
    this.problem = undefined;
    if (!drawn || (now < this.readableAt && !isArrow(answer))) {
      // A key that is held down must not go on to answer this one too.
      this.readableAt = now + READING_MS;
      this.problem = "This dialog is new. Nothing was sent.";
    } else if (!sending) void this.send(drawn, answer);
    else if (isArrow(queued.at(-1) ?? sending) && queued.length < MAX_QUEUED) queued.push(answer);
    else this.problem = "The last key is under way. Nothing was sent.";
  }

  /** One letter is a key, as a dialog's shortcuts are. */
  sendDraft(): void {
    const { text } = this.draft;
    if (!this.sending) this.answer(/^[a-z]$/.test(text) ? { key: text } : { text });
  }

  close(): void {
    this.isClosed = true;
    this.following.abort();
  }

  private async send(shown: Dialog, answer: DialogAnswer): Promise<void> {
    this.sending = answer;
    const isDraft = this.draft.text === ("text" in answer ? answer.text : answer.key);
    let next: Dialog | null = null;
    try {
      next = await this.fleet.answer(this.pane, shown.token, answer);
      if (isDraft && next?.wording === shown.wording) this.problem = "The dialog takes no text here.";
      else if (isDraft) this.draft.text = "";
    } catch (error) {
      this.problem = messageOf(error);
    }
    this.sending = undefined;
    const waiting = next?.wording === shown.wording && this.queued.shift();
    if (next && waiting) return this.send(next, waiting);
    if (this.queued.splice(0).length > 0) this.problem ??= "The dialog has changed. The last key was not sent.";
    if (this.isClosed) return;
    // The token of a dialog that looks as it did has lapsed all the same.
    if (next && next.wording === this.drawn?.wording) [this.dialog, this.drawn] = [next, next];
    this.hasStayed = !isArrow(answer) && next?.wording === shown.wording;
    // The same words after an answer may be the same question, asked again.
    if (next && !isArrow(answer) && "key" in answer) this.readableAt = performance.now() + READING_MS;
    this.follow();
    this.changed();
  }

  private follow(): void {
    this.following.abort();
    this.following = new AbortController();
    const { signal } = this.following;
    const show = (dialog: Dialog | null): void => {
      if (signal.aborted) return;
      this.dialog = dialog;
      this.changed();
    };
    this.fleet.followDialog(this.pane, show, signal).catch((error: unknown) => {
      if (!signal.aborted) this.problem = messageOf(error);
      show(null);
    });
  }
}
