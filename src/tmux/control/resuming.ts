import type { TmuxClient } from "../model.ts";

/** The command line that gives a control client its place back in another server. `more` is for `refresh-client`. */
export function resumingWords({ session, flags, controlSize, windowSizes }: TmuxClient, more: string[]): string[] {
  const sizes = [...(windowSizes ?? [])].map(([id, { columns, rows }]) => `@${id}:${columns}x${rows}`);
  if (controlSize) sizes.push(`${controlSize.columns}x${controlSize.rows}`);
  const settings = [...sizes.flatMap((size) => ["-C", size]), ...more].map((word) => word.replace(/;$/, "\\;"));
  return ["attach-session", "-E", "-t", `$${session?.id}`, "-f", [...flags].join(), ";", "refresh-client", ...settings];
}
