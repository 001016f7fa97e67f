/** Tells of the flags or options, if any, that have come after the only time at which they are read. */
export function startOnlyWarnings(names: readonly string[]): string[] {
  return names.length === 0 ? [] : [`Not applied: ${names.join(", ")} (only read when a session starts).`];
}
