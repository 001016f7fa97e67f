export interface MatchRequest {
  source: string;
  flags: string;
  /** Lines, parted by newlines. */
  text: string;
}

/** How often a busy matcher checks that its server is still there to stop it. */
const PARENT_CHECK_MS = 100;

/** The process of a `MatcherProcess`. It answers each request with the first line that matches. */
export function runMatcher(): void {
  const runtime = process.ppid;
  let checkedAt = 0;
  const leaveIfOrphaned = (): void => {
    if (performance.now() - checkedAt < PARENT_CHECK_MS) return;
    checkedAt = performance.now();
    if (process.ppid !== runtime) process.exit(0);
  };
  process.on("disconnect", () => process.exit(0));
  process.on("message", ({ source, flags, text }: MatchRequest) => {
    const regex = new RegExp(source, flags);
    const line = text.split("\n").find((each) => {
      leaveIfOrphaned();
      return regex.test(each);
    });
    process.send?.({ line: line ?? null });
  });
}
