/** Settings of the JavaScript engine for the server, which only its environment can carry. */
export const EAGER_JIT = {
  // A key runs each function on its way just once, so the first few hundred keys would all be interpreted.
  BUN_JSC_thresholdForJITAfterWarmUp: "30",
  BUN_JSC_thresholdForJITSoon: "10",
  // With few cores the engine puts off its best compiler, without which the emulator runs at half its speed.
  BUN_JSC_ftlThresholdScaleForFewCores: "1",
} as const;

/** Keeps those settings from the programs that the server starts. */
export function forgetJitSettings(): void {
  for (const name of Object.keys(EAGER_JIT)) delete process.env[name];
}

/** How many times longer a function runs before it is compiled, while a server starts. */
const RELUCTANCE = 100;

/** Code that starts a server runs once, and compiling it costs a sixth of the start. */
export function holdBackJit(): void {
  Bun.unsafe.setJITPolicy(RELUCTANCE);
}

export function releaseJit(): void {
  Bun.unsafe.setJITPolicy(1);
}
