// Notes what is submitted to an agent, from the bytes that it is sent. It is kept only in memory.

import type { Resume } from "../../config/agents/resume.ts";
import type { PaneState } from "../../protocol/info.ts";
import { type Entry, lettersOf, PROMPT_LETTERS } from "./matching.ts";

const MAX_ENTRIES = 32;
/** Enough for the letters by which a prompt is compared. */
const MAX_DRAFT_LENGTH = 4096;
const [PASTE_START, PASTE_END] = ["\x1b[200~", "\x1b[201~"];
/** A control sequence, a key with Alt, a control character, or a run of text. */
const TOKEN = /\x1b\[[0-?]*[ -/]*[@-~]|\x1bO?[^\x1b]?|[\x00-\x1f\x7f]|[^\x00-\x1f\x7f]+/g;
// Each key as a legacy terminal sends it, then in the kitty protocol and with modifyOtherKeys.
const ENTER = /^(?:\r|\x1b\[13(?:;1(?::1)?)?u)$/;
const ESCAPE = /^(?:\x1b|\x1b\[27(?:;1(?::1)?)?u)$/;
const BACKSPACE = /^(?:[\x7f\b]|\x1b\[127(?:;1(?::[12])?)?u)$/;
const CTRL_U = /^(?:\x15|\x1b\[117;5(?::1)?u|\x1b\[27;5;117~)$/;
const CTRL_C_OR_D = /^(?:[\x03\x04]|\x1b\[(?:99|100);5(?::1)?u|\x1b\[27;5;(?:99|100)~)$/;
const CLICK = /^\x1b\[<0;\d+;\d+m$/;
/** With no letters, Enter has answered a dialog. */
const ENDING_WORD = /^(?:exit|quit|q|)$/;
const COMMAND = /^\s*(\/[\w:-]*)(?:\s|$)/;

export class Entries {
  readonly list: Entry[] = [];
  /** When a key that may end the agent was last pressed. */
  endingKeyAt = Number.NEGATIVE_INFINITY;
  private draft = "";
  private isPasting = false;

  constructor(private readonly resume: Pick<Resume, "clears" | "leaves">) {}

  /** Returns whether the input may have submitted or chosen something. A busy agent may refuse a command. */
  read(bytes: Uint8Array, at: number, state: PaneState | undefined): boolean {
    let hasActed = false;
    const isLong = bytes.length > MAX_DRAFT_LENGTH * 2;
    const parts = isLong ? [bytes.subarray(0, MAX_DRAFT_LENGTH), bytes.subarray(-MAX_DRAFT_LENGTH)] : [bytes];
    for (const [token] of Buffer.concat(parts).toString().matchAll(TOKEN)) {
      if (token === PASTE_START || token === PASTE_END) this.isPasting = token === PASTE_START;
      else if (this.isPasting || !/^[\x00-\x1f\x7f]/.test(token)) this.add(token);
      else if (BACKSPACE.test(token)) this.draft = this.draft.replace(/.$/su, "");
      else if (CTRL_U.test(token)) this.dropDraft();
      else if (CTRL_C_OR_D.test(token)) [this.draft, this.endingKeyAt] = ["", at];
      else if (CLICK.test(token)) hasActed = true;
      else if (ESCAPE.test(token) && state === "blocked" && this.list.at(-1)?.command === "clears") {
        // The agent has asked before clearing, so the screen has to tell whether it did.
        this.list.push({ at, letters: "", command: "leaves" });
        hasActed = true;
      } else if (ENTER.test(token)) {
        this.enter(at, state);
        hasActed = true;
      }
    }
    return hasActed;
  }

  dropDraft(): void {
    this.draft = "";
  }

  private add(text: string): void {
    if (this.draft.length < MAX_DRAFT_LENGTH) this.draft += text;
  }

  private enter(at: number, state: PaneState | undefined): void {
    const { draft, list } = this;
    const letters = lettersOf(draft).slice(0, PROMPT_LETTERS);
    const entry = { at, letters, command: this.commandIn(draft, state === "working"), isInDialog: state === "blocked" };
    list.push(entry);
    // Answers to dialogs give way first, since they prove least.
    if (list.length > MAX_ENTRIES) list.splice(Math.max(0, list.slice(0, -1).findIndex(isAnswer)), 1);
    this.draft = "";
    const mayEnd = entry.command === "stays" || ENDING_WORD.test(entry.letters);
    this.endingKeyAt = mayEnd ? at : Number.NEGATIVE_INFINITY;
  }

  /** An agent completes the start of a command, so that may be any that starts so. */
  private commandIn(draft: string, isBusy: boolean): Entry["command"] {
    const name = COMMAND.exec(draft)?.[1];
    if (name === undefined) return undefined;
    const { clears = [], leaves = [] } = this.resume;
    if (clears.includes(name) && !isBusy) return "clears";
    return [...clears, ...leaves].some((command) => command.startsWith(name)) ? "leaves" : "stays";
  }
}

function isAnswer({ letters, command }: Entry): boolean {
  return letters === "" && !command;
}
