import type { Directory } from "../directory/directory.ts";
import { connectLocally } from "../rpc/local.ts";

export const WELCOME_LAYOUT = "welcome";
/** Long enough for a page that is being reloaded to find its welcome screen still there. */
const GRACE_MS = 10_000;

/** Ends the welcome screens that nobody looks at any more. Otherwise each visit to the front page would leave one. */
export class Welcomes {
  private readonly names = new Set<string>();
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(private readonly directory: Directory) {}

  add(name: string): void {
    this.names.add(name);
  }

  sweepSoon(): void {
    clearTimeout(this.timer);
    if (this.names.size > 0) this.timer = setTimeout(() => this.sweep(), GRACE_MS);
  }

  async sweep(): Promise<void> {
    const names = [...this.names];
    if (names.length === 0) return;
    const { live } = await this.directory.read();
    const endIfDeserted = async (name: string): Promise<void> => {
      const session = live.find((each) => each.name === name);
      if (session && session.clients > 0) return;
      this.names.delete(name);
      if (!session?.is_welcome_only) return;
      const link = await connectLocally(name);
      await link?.request({ name: "quit" }).catch(() => {});
      link?.close();
    };
    await Promise.all(names.map(endIfDeserted));
  }
}
