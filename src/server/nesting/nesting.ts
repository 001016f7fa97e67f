import type { Attachment } from "../attachment.ts";

/** Sessions in this one's panes, and those in whose panes its clients run. */
export class Nesting {
  private readonly hosts = new Map<Attachment, string | undefined>();

  attached(attachment: Attachment): void {
    this.hosts.set(attachment, undefined);
  }

  leaving(attachment: Attachment): void {
    this.hosts.delete(attachment);
  }

  hostSaid(attachment: Attachment, payload: string): void {
    this.hosts.set(attachment, payload);
  }
}
