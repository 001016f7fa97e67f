/** The engine would keep half a megabyte of heap ready, and a thread to fill it. */
export const LEAN_HEAP = { BUN_JSC_useWarmUpMarkedBlocks: "0" } as const;

/** Settings of the JavaScript engine for the server, which only its environment can carry. */
export const EAGER_JIT = {
  ...LEAN_HEAP,
  // A key runs each function on its way just once, so the first few hundred keys would all be interpreted.
  BUN_JSC_thresholdForJITAfterWarmUp: "30",
  BUN_JSC_thresholdForJITSoon: "10",
  // With few cores the engine puts off its best compiler, without which the emulator runs at half its speed.
  BUN_JSC_ftlThresholdScaleForFewCores: "1",
  // That compiler takes a core from the first flood. With less to copy, it needs a fifth less time for code as fast.
  BUN_JSC_maximumFunctionForCallInlineCandidateBytecodeCostForFTL: "80",
  BUN_JSC_useLoopUnrolling: "0",
} as const;

/** Keeps those settings from the programs that the server starts. */
export function forgetJitSettings(): void {
  for (const name of Object.keys(EAGER_JIT)) delete process.env[name];
}

/** The executable starts with its compiler held back (see scripts/compile.ts). Whatever works for long calls this. */
export function releaseJit(): void {
  Bun.unsafe.setJITPolicy(1);
}
