import type { Server } from "../server.ts";

/** Keeps a session's save up to date. */
export class Saver {
  constructor(readonly server: Server) {}

  changed(): void {}

  printed(): void {}

  async save(): Promise<void> {}

  async finish(): Promise<void> {}

  renamed(_from: string): void {}
}
