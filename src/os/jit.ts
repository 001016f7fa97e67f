/**
 * Settings of the JavaScript engine for the server, which only its environment can carry. A key runs each function
 * on its way just once, so at the usual thresholds the first few hundred keys would all be interpreted.
 */
export const EAGER_JIT = { BUN_JSC_thresholdForJITAfterWarmUp: "30", BUN_JSC_thresholdForJITSoon: "10" } as const;

/** Keeps those settings from the programs that the server starts. */
export function forgetJitSettings(): void {
  for (const name of Object.keys(EAGER_JIT)) delete process.env[name];
}
