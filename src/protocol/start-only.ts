/** The warning for flags or options that are only read when a session starts, and came too late. */
export function startOnlyWarnings(names: readonly string[]): string[] {
  return names.length === 0 ? [] : [`Not applied: ${names.join(", ")} (only read when a session starts).`];
}
