import { failed } from "../../base/errors.ts";
import type { Eventual } from "../../base/eventual.ts";
import type { TextFeed } from "../../base/text-feed.ts";
import type { ConfigChange } from "../../config/config.ts";
import type { Directory } from "../../directory/directory.ts";
import type { InputEvent } from "../../input/decoder.ts";
import type { Key } from "../../input/key.ts";
import type { MouseEvent } from "../../input/mouse.ts";
import type { ColorReply } from "../../input/reply.ts";
import type { Loop } from "../../os/loop/loop.ts";
import type { ActionCall } from "../../protocol/action-call.ts";
import type { Ended, SwitchTarget } from "../../protocol/messages.ts";
import type { NestingMessage } from "../../protocol/nesting.ts";
import { paneUidIn } from "../../protocol/pane-variables.ts";
import type { ClientPort, OtherSessions } from "../../session/ports.ts";
import type { Client } from "../../session/state.ts";
import type { BufferAccess } from "../../session/text/paste-buffers.ts";
import type { Clipboard } from "../alerts/clipboard.ts";
import type { Nesting } from "../nesting/nesting.ts";
import type { Settings } from "../settings/settings.ts";
import type { AttachedClient } from "./attached-client.ts";
import { openUrl } from "./open-url.ts";
import { sessionForFolder } from "./project-session.ts";
import { currentNameOf, type LookupServices } from "./switching.ts";
import type { TtyQueries } from "./tty-queries.ts";

/** A key that looks in the other sessions waits this long for one that is stuck. */
const QUERY_LIMIT_MS = 1500;

export interface ClientServices extends LookupServices {
  readonly server: LookupServices["server"] & { readonly loop: Loop; readonly directory: Pick<Directory, "readLive"> };
  readonly clipboard: Pick<Clipboard, "copy" | "sendText" | "buffersOf">;
  readonly queries: Pick<TtyQueries, "readClipboard" | "noteColor" | "forget">;
  readonly settings: Pick<Settings, "change">;
  readonly nesting: Pick<Nesting, "tellOuter">;
  attachmentOf(client: Client): AttachedClient | undefined;
  tell(client: Client, error: unknown): void;
  noteInput(client: Client): void;
  run(client: Client, calls: readonly ActionCall[], mayAsk: boolean): void;
}

/** Carries what actions ask of a client to its attachment. */
export class ClientRuntime implements ClientPort {
  constructor(private readonly runtime: ClientServices) {}

  copy(client: Client, text: string | TextFeed): void {
    this.runtime.clipboard.copy(client, text);
  }

  sendToClipboard(client: Client, text: string): void {
    this.runtime.clipboard.sendText(client, text);
  }

  buffersOf(client: Client | undefined): BufferAccess {
    return this.runtime.clipboard.buffersOf(client);
  }

  openUrl(client: Client, url: string): boolean {
    const { runtime } = this;
    const opening = openUrl(runtime.server.loop, this.requireAttachment(client), url);
    opening?.catch((error) => runtime.tell(client, error));
    return opening !== undefined;
  }

  reconfigure(client: Client, change: ConfigChange): Eventual<void> {
    return this.runtime.settings.change(client, change);
  }

  ring(client: Client): void {
    const attachment = this.runtime.attachmentOf(client);
    if (attachment?.queued === 0) attachment.writeText("\x07");
  }

  repaint(client: Client): void {
    this.runtime.attachmentOf(client)?.repaint();
  }

  press(client: Client, key: Key): void {
    this.runtime.attachmentOf(client)?.press(key);
  }

  replay(client: Client, event: InputEvent): void {
    this.runtime.attachmentOf(client)?.handle(event);
  }

  noteInput(client: Client): void {
    this.runtime.noteInput(client);
  }

  point(client: Client, event: MouseEvent): void {
    this.requireAttachment(client).point(event);
  }

  runConfirmed(client: Client, call: ActionCall): void {
    this.runtime.run(client, [call], false);
  }

  switchClient(client: Client, target: SwitchTarget): Eventual<void> {
    return this.requireAttachment(client).switchTo(target);
  }

  async otherSessions(client: Client): Promise<OtherSessions> {
    const { server, session } = this.runtime;
    const outerPane = paneUidIn(this.requireAttachment(client).env);
    const { live, isComplete } = await server.directory.readLive(QUERY_LIMIT_MS);
    const own = live.findIndex(({ name }) => name === session.name);
    const others = [...live.slice(own + 1), ...live.slice(0, Math.max(0, own))];
    return { sessions: others.filter(({ panes }) => !panes.some(({ uid }) => uid === outerPane)), isComplete };
  }

  lastSession(client: Client): Eventual<string> {
    const name = this.requireAttachment(client).lastSession;
    if (name === undefined) throw failed("This client has not been in another session.");
    return currentNameOf(this.runtime, name);
  }

  async sessionForFolder(folder: string): Promise<string> {
    const { server, files } = this.runtime;
    const { live } = await server.directory.readLive(QUERY_LIMIT_MS);
    const running = live.map(({ name, usage }) => {
      const usedAt = Object.values(usage?.used_at ?? {}).reduce((latest, time) => Math.max(latest, time), 0);
      return { name, folder: usage?.folder, usedAt };
    });
    running.sort((a, b) => b.usedAt - a.usedAt);
    return files.run(folder, sessionForFolder, folder, running);
  }

  tellOuterSession(client: Client, message: NestingMessage): void {
    this.runtime.nesting.tellOuter(client, message);
  }

  detach(client: Client, cause?: Ended["cause"]): void {
    this.runtime.attachmentOf(client)?.end({ type: "ended", reason: "detached", cause });
  }

  readClipboard(client: Client, take: (bytes: Uint8Array) => void): void {
    const { queries } = this.runtime;
    const done = (base64?: string): void => {
      try {
        if (base64) take(Buffer.from(base64, "base64"));
      } catch (error) {
        this.runtime.tell(client, error);
      }
    };
    queries.forget(client);
    queries.readClipboard(client, "", done, client);
  }

  noteColor(reply: ColorReply): void {
    this.runtime.queries.noteColor(reply);
  }

  private requireAttachment(client: Client): AttachedClient {
    const attachment = this.runtime.attachmentOf(client);
    if (!attachment) throw failed("No client is attached.");
    return attachment;
  }
}
