import { encodeFrame, encodeMessage, FrameKind, FrameReader, MAX_REPLY_BYTES } from "../../../src/protocol/frames.ts";
import { PROTOCOL_VERSION } from "../../../src/protocol/messages.ts";
import { eventually, SESSION_NAME, type Session } from "../../support/index.ts";

type Message = Record<string, unknown>;

/** Attaches to a session's socket as the web server does for a browser. */
export class WebClient {
  readonly messages: Message[] = [];
  drawn = "";
  #socket!: Bun.Socket;
  #lastId = 0;

  static async attach({ home }: Session, fields: Message = {}): Promise<WebClient> {
    const visitor = new WebClient();
    const frames = new FrameReader(MAX_REPLY_BYTES, {
      message: (message) => visitor.messages.push(message),
      terminal(bytes) {
        visitor.drawn += Buffer.from(bytes).toString();
      },
    });
    visitor.#socket = await Bun.connect({
      unix: `${home.env.ZELLIJ_SOCKET_DIR}/girih/${SESSION_NAME}.sock`,
      socket: { data: (_, bytes) => frames.feed(bytes) },
    });
    const window = { columns: 80, rows: 24 };
    visitor.send({ type: "attach", protocol: PROTOCOL_VERSION, window, env: {}, web: true, ...fields });
    await eventually(() => visitor.messages.length > 0);
    return visitor;
  }

  send(message: Message): void {
    this.#socket.write(encodeMessage(message));
  }

  control(control: unknown): void {
    this.send({ type: "control", control });
  }

  type(text: string): void {
    this.#socket.write(encodeFrame(FrameKind.terminal, Buffer.from(text)));
  }

  /** Its answer also shows that all that was sent before it has been dealt with. */
  ask(message: Message = { type: "status" }): Promise<Message> {
    const id = ++this.#lastId;
    this.send({ ...message, id });
    return eventually(() => this.messages.find((each) => each.id === id) ?? false);
  }

  controls(type: string): Message[] {
    return this.messages.map(({ control }) => control as Message).filter((control) => control?.type === type);
  }

  ended(): Promise<Message> {
    return eventually(() => this.messages.find(({ type }) => type === "ended") ?? false);
  }
}
