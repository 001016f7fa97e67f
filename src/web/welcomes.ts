import { querySession } from "../directory/query.ts";
import { connectLocally } from "../rpc/local.ts";
import { isWelcomeOnly } from "./listing.ts";

export const WELCOME_LAYOUT = "welcome";
/** Long enough for a page that is being reloaded to find its welcome screen still there. */
const GRACE_MS = 10_000;

/** Ends the welcome screens that nobody looks at any more. Otherwise each visit to the front page would leave one. */
export class Welcomes {
  private readonly names = new Set<string>();
  private timer: ReturnType<typeof setTimeout> | undefined;

  add(name: string): void {
    this.names.add(name);
  }

  sweepSoon(): void {
    clearTimeout(this.timer);
    if (this.names.size > 0) this.timer = setTimeout(() => this.sweep(), GRACE_MS);
  }

  async sweep(): Promise<void> {
    await Promise.all([...this.names].map((name) => this.endIfDeserted(name)));
  }

  private async endIfDeserted(name: string): Promise<void> {
    const session = await querySession(name);
    if (session && session.clients > 0) return;
    this.names.delete(name);
    if (!session || !(await isWelcomeOnly(session))) return;
    const link = await connectLocally(name);
    await link?.request({ name: "quit" }).catch(() => {});
    link?.close();
  }
}
