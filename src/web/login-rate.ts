const WINDOW_MS = 60_000;
const MAX_FAILURES_EACH = 5;
const MAX_FAILURES_IN_ALL = 60;

/** The failed logins of the last minute. An attempt that the rate limit refuses is not counted, which bounds the list. */
export class LoginRate {
  private failures: { address: string; at: number }[] = [];

  /** Zero if the address may try now. */
  secondsToWait(address: string, now: number): number {
    this.failures = this.failures.filter(({ at }) => now - at < WINDOW_MS);
    const own = this.failures.filter((failure) => failure.address === address);
    const blocking = own.at(-MAX_FAILURES_EACH) ?? this.failures.at(-MAX_FAILURES_IN_ALL);
    return blocking ? Math.ceil((blocking.at + WINDOW_MS - now) / 1000) : 0;
  }

  noteFailure(address: string, now: number): void {
    this.failures.push({ address, at: now });
  }
}
