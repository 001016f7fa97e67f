import { type Arg, type Args, argLabel } from "../actions/core/arg.ts";

export interface HelpPage {
  /** The command's words, such as `girih action new-pane`. */
  path: string;
  summary: string;
  args: Args;
  /** What can follow, if it has commands of its own. */
  list?: { heading: string; placeholder: string; entries: readonly (readonly [name: string, summary: string])[] };
}

/** A longer label has its help on the next line. */
const WIDEST_LABEL = 34;

function section(heading: string, rows: readonly (readonly [string, string])[]): string[] {
  if (rows.length === 0) return [];
  const width = Math.max(0, ...rows.map(([label]) => label.length).filter((length) => length <= WIDEST_LABEL));
  const lines = rows.map(([label, help]) =>
    label.length > width ? `  ${label}\n  ${"".padEnd(width)}  ${help}` : `  ${label.padEnd(width)}  ${help}`,
  );
  return [`${heading}:\n${lines.join("\n")}`];
}

export function placeUsage(name: string, declared: Arg): string {
  const word = argLabel(name, declared) + (declared.arity === "one" ? "" : "...");
  const usage = declared.arity === "trailing" ? `-- ${word}` : word;
  return declared.required ? usage : `[${usage}]`;
}

export function flagUsage(name: string, declared: Arg): string {
  return `${declared.short ? `-${declared.short},` : "   "} ${argLabel(name, declared)} ${declared.placeholder}`.trimEnd();
}

export function isPlace({ positional, arity }: Arg): boolean {
  return positional === true || arity === "trailing";
}

export function helpText({ path, summary, args, list }: HelpPage): string {
  const entries = Object.entries(args);
  const places = entries.filter(([, each]) => isPlace(each));
  const flags = entries.filter((entry) => !places.includes(entry));
  const usage = [
    path,
    flags.length > 0 && "[FLAGS]",
    ...places.map(([name, each]) => placeUsage(name, each)),
    list?.placeholder,
  ];
  const describePlace = ({ help, choices }: Arg): string => (choices ? `${help}: ${choices.join(", ")}` : help);
  return [
    summary,
    `Usage: ${usage.filter(Boolean).join(" ")}`,
    ...section(list?.heading ?? "", list?.entries ?? []),
    ...section(
      "Arguments",
      places.map(([name, each]) => [argLabel(name, each), describePlace(each)]),
    ),
    ...section("Flags", [
      ...flags.map(([name, each]) => [flagUsage(name, each), each.help] as const),
      ["-h, --help", "Print this help"],
    ]),
  ].join("\n\n");
}
