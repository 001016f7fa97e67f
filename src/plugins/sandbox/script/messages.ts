// What a script's thread and the server say to each other, besides events and pipe messages.

/** The message of the `load` call. The names of the commands come with it, so that the thread need not load them all. */
export interface Opening {
  configuration: Readonly<Record<string, string>>;
  /** Under the names of their functions. */
  commands: Readonly<Record<string, string>>;
}

export interface CommandRequest {
  name: string;
  payload?: unknown;
}

export interface CommandAnswer {
  value?: unknown;
  refusal?: string;
}

export function toBytes(message: unknown): Uint8Array {
  return new TextEncoder().encode(JSON.stringify(message));
}

export function fromBytes<Message>(bytes: Uint8Array): Message {
  return JSON.parse(new TextDecoder().decode(bytes));
}
