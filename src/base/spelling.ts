/** A directory's real path, and the path through symbolic links by which the user knows it. */
export interface Spelling {
  real: string;
  spelled: string;
}

/** The user's name for a path at or below a directory. Undefined if the path is elsewhere, or has no other name. */
export function respell(path: string, { real, spelled }: Partial<Spelling> = {}): string | undefined {
  if (real === undefined || !spelled?.startsWith("/") || real === spelled) return undefined;
  return `${path}/`.startsWith(`${real}/`) ? spelled + path.slice(real.length) : undefined;
}
