import { UserError } from "../../base/errors.ts";
import type { TextFeed } from "../../base/text-feed.ts";
import type { Loop } from "../../os/loop/loop.ts";
import { type Job, NOT_FOUND, runProgram } from "../../os/process/run.ts";
import { markChanged } from "../../session/changes.ts";
import type { Client, Notice, Session } from "../../session/state.ts";
import { type BufferAccess, MAX_BUFFER_BYTES } from "../../session/text/paste-buffers.ts";
import type { AttachedClient } from "../clients/attached-client.ts";
import type { PasteBuffers } from "../paste-buffers.ts";

/** A copy is dropped if the terminal has this much waiting, so that the queue stays bounded. */
const MAX_UNREAD_BYTES = 4 * 1024 * 1024;
const PROGRAM_LIMIT_MS = 5000;
const LONG_COPY_LIMIT_MS = 60_000;
const DECODED_PER_TURN = 256 * 1024;
const DROPPED: Notice = { level: "error", text: "The copy was dropped: the terminal is not keeping up." };
const TOO_LONG: Notice = { level: "error", text: "Too much to copy through the terminal: set copy_command." };

/** The desktops' copy programs, each with the variable that shows that its desktop is there. */
const DESKTOP_PROGRAMS = [
  { name: "wl-copy", needs: "WAYLAND_DISPLAY", system: [], primary: ["--primary"] },
  { name: "xclip", needs: "DISPLAY", system: ["-selection", "clipboard"], primary: ["-selection", "primary"] },
  { name: "pbcopy", needs: undefined, system: [], primary: [] },
] as const;

type Board = "system" | "primary";

/** A text in base64, or one that is too long to hold whole. */
type Content = Buffer | TextFeed;

interface CopyJob {
  /** The first of these that is installed is run. */
  commands: readonly (readonly string[])[];
  job: Omit<Job, "argv" | "input">;
  content: Content;
  done(failure: string | undefined): void;
}

export interface ClipboardServices {
  readonly key: string;
  readonly session: Session;
  /** A copy program may outlive the session, and must still be timed out. */
  readonly server: { readonly loop: Loop; readonly recovery: { readonly buffers: PasteBuffers } };
  attachmentOf(client: Client): AttachedClient | undefined;
  tell(client: Client, error: unknown): void;
}

/** Takes copied text to a paste buffer and to a client's clipboard, and tells the client how that went. */
export class Clipboard {
  /**
   * The copy programs that are running, by client and command, each with the copy that waits for it. Only the newest
   * waits, as a clipboard would keep no other. So copies land in order, and a flood runs one process at a time.
   */
  private readonly running = new Map<string, CopyJob | undefined>();

  constructor(private readonly runtime: ClipboardServices) {}

  buffersOf(client: Client | undefined): BufferAccess {
    return this.runtime.server.recovery.buffers.accessFor(this.runtime.key, client);
  }

  copy(client: Client, text: string | TextFeed): void {
    const isWhole = typeof text === "string";
    this.send(client, isWhole ? encode(text) : text, undefined, this.keep(client, isWhole ? text : undefined));
  }

  /** A program's copy. It keeps `base64`, and `target` names the selections as OSC 52 does. */
  copyEncoded(client: Client, base64: Buffer, target: string): void {
    const fits = base64.length <= 4 * Math.ceil(MAX_BUFFER_BYTES / 3);
    const text = fits ? Buffer.from(base64.toString("latin1"), "base64").toString() : undefined;
    this.send(client, base64, target, this.keep(client, text));
  }

  sendText(client: Client, text: string): void {
    this.send(client, encode(text), undefined, true);
  }

  /** Returns false if there is no room for the text, which is undefined if it is too long to hold. */
  private keep(client: Client, text: string | undefined): boolean {
    if (text === undefined) return false;
    if (text === "" || client.watching) return true;
    const access = this.buffersOf(client);
    const last = access.list().find(({ isAutomatic }) => isAutomatic);
    // Editors send one copy to two selections, and a selection is copied again as it is confirmed.
    if (last?.bytes === Buffer.byteLength(text) && last.read() === text) return true;
    try {
      access.set(undefined, text);
      return true;
    } catch (error) {
      if (error instanceof UserError) return false;
      throw error;
    }
  }

  private send(client: Client, content: Content, target: string | undefined, isKept: boolean): void {
    const remark = isKept ? "" : ", but too long for a paste buffer";
    const { copy_command, copy_clipboard } = client.config.options;
    const attachment = this.runtime.attachmentOf(client);
    const env = attachment?.env ?? this.runtime.session.defaults.variables;
    const isLong = typeof content === "function";
    const limitMs = isLong ? LONG_COPY_LIMIT_MS : PROGRAM_LIMIT_MS;
    const run = (commands: CopyJob["commands"], cwd: string, done: CopyJob["done"]): void =>
      this.enqueue(client, { commands, job: { cwd, env, limitMs }, content, done });

    const command = copy_command?.split(" ").filter((word) => word !== "") ?? [];
    // This machine's clipboard is not a web client's.
    if (command.length > 0 && !client.isWeb) {
      run([command], this.runtime.session.cwd, (failure) => {
        if (failure) this.tell(client, "command", { level: "error", text: `Copy failed: ${command[0]} ${failure}` });
        else this.tell(client, "command", { level: "info", text: `Text copied with ${command[0]}${remark}` });
      });
      return;
    }
    if (!attachment) return;

    const selections = target ?? (copy_clipboard === "primary" ? "p" : "c");
    const board: Board = selections.includes("p") && !selections.includes("c") ? "primary" : "system";
    const place = board === "primary" ? "primary selection" : "clipboard";
    const copied: Notice = { level: "info", text: `Text copied to the ${place}${remark}` };
    const sent = !isLong && attachment.queued < MAX_UNREAD_BYTES;
    if (sent) {
      attachment.writeText(`\x1b]52;${selections};`);
      attachment.write(content, true);
      attachment.writeText(`${"=".repeat(-content.length & 3)}\x1b\\`);
    }
    // After OSC 52 this is only a second way, for terminals that ignore that, so its failure is not reported.
    const desktop = client.isWeb ? [] : desktopCommands(env, board);
    if (!isLong) this.tell(client, board, sent ? copied : DROPPED);
    else if (desktop.length === 0) this.tell(client, board, TOO_LONG);
    if (desktop.length === 0) return;
    run(desktop, "/", (failure) => {
      if (!sent && !failure) this.tell(client, board, copied);
      else if (isLong) this.tell(client, board, TOO_LONG);
    });
  }

  private enqueue(client: Client, copy: CopyJob): void {
    const key = `${client.id} ${copy.commands.join(" ")}`;
    if (this.running.has(key)) this.running.set(key, copy);
    else this.runInTurn(key, copy).catch((error) => this.runtime.tell(client, error));
  }

  private async runInTurn(key: string, first: CopyJob): Promise<void> {
    try {
      for (let copy: CopyJob | undefined = first; copy; copy = this.running.get(key)) {
        this.running.set(key, undefined);
        const { content } = copy;
        const input = typeof content === "function" ? content : await this.decode(content);
        let failure: string | undefined = NOT_FOUND;
        for (const argv of copy.commands)
          if (failure === NOT_FOUND) failure = await runProgram(this.runtime.server.loop, { ...copy.job, argv, input });
        copy.done(failure);
      }
    } finally {
      this.running.delete(key);
    }
  }

  /** A large copy is decoded over several turns of the loop. */
  private async decode(base64: Buffer): Promise<Uint8Array> {
    const bytes = Buffer.allocUnsafe(base64.length);
    let length = 0;
    for (let at = 0; at < base64.length; at += DECODED_PER_TURN) {
      if (at > 0) await new Promise<void>((resolve) => this.runtime.server.loop.timer(resolve).setIn(0));
      length += bytes.write(base64.toString("latin1", at, at + DECODED_PER_TURN), length, "base64");
    }
    return bytes.subarray(0, length);
  }

  private tell(client: Client, destination: Board | "command", notice: Notice): void {
    this.runtime.session.events.emit(
      notice.level === "error" ? { type: "copy_failed", client } : { type: "text_copied", client, destination },
    );
    if (client.notice?.text === notice.text) return;
    client.notice = notice;
    markChanged(this.runtime.session);
  }
}

function encode(text: string): Buffer {
  return Buffer.from(Buffer.from(text).toString("base64"), "latin1");
}

export function isOverSsh(env: Job["env"]): boolean {
  return Boolean(env.SSH_CONNECTION || env.SSH_CLIENT || env.SSH_TTY);
}

/** Over ssh there is none: this machine's clipboard is not the user's. */
function desktopCommands(env: Job["env"], board: Board): string[][] {
  if (isOverSsh(env)) return [];
  const programs = DESKTOP_PROGRAMS.filter(({ needs }) => needs === undefined || env[needs]);
  return programs.map((program) => [program.name, ...program[board]]);
}
