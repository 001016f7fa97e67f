import { type Arg, flagName } from "../../actions/core/arg.ts";
import { type Outline, SESSION_PLACEHOLDER } from "../command.ts";

export type Candidate = readonly [word: string, help: string];
export type Offer = readonly Candidate[] | "files" | "sessions";

/**
 * A command line as tables that any shell can walk. A place is the commands read so far, such as `/action/resize`,
 * and a key is `PLACE:WORD`. The walk starts at the empty place, and the word that it asks an offer for is the flag
 * that lacks a value, else `-` for a flag, else nothing.
 */
export interface Tables {
  program: string;
  /** The keys of a command's name and alias, and the place that they lead to. */
  steps: (readonly [keys: string[], place: string])[];
  /** The keys of the flags that take a value. */
  valued: string[];
  offers: (readonly [keys: string[], offer: Offer])[];
}

function offerFor({ placeholder, choices = [] }: Arg): Offer {
  if (placeholder === "PATH") return "files";
  return placeholder === SESSION_PLACEHOLDER ? "sessions" : choices.map((choice) => [choice, ""]);
}

function addPlace(tables: Tables, place: string, { args, children = [] }: Outline): void {
  const keysOf = (...words: (string | undefined)[]): string[] =>
    words.filter((word) => word !== undefined).map((word) => `${place}:${word}`);
  const flags: Candidate[] = [["--help", "Print help"]];
  const byPlace: Offer[] = [children.map(({ name, summary }) => [name, summary])];
  for (const [name, declared] of Object.entries(args)) {
    if (declared.positional) byPlace.push(offerFor(declared));
    if (declared.positional || declared.arity === "trailing") continue;
    const spellings = [`--${flagName(name)}`, ...(declared.short ? [`-${declared.short}`] : [])];
    flags.push(...spellings.map((spelling) => [spelling, declared.help] as const));
    if (declared.arity === "flag") continue;
    tables.valued.push(...keysOf(...spellings));
    tables.offers.push([keysOf(...spellings), offerFor(declared)]);
  }
  const listed = byPlace.filter((offer) => typeof offer !== "string").flat();
  tables.offers.push([keysOf("-"), flags], [keysOf(""), byPlace.find((offer) => typeof offer === "string") ?? listed]);
  for (const child of children) {
    tables.steps.push([keysOf(child.name, child.alias), `${place}/${child.name}`]);
    addPlace(tables, `${place}/${child.name}`, child);
  }
}

export function completionTables(outline: Outline): Tables {
  const tables: Tables = { program: outline.name, steps: [], valued: [], offers: [] };
  addPlace(tables, "", outline);
  // Equal lists of completions are shared, since a shell reads the script at every start.
  const alike = Map.groupBy(tables.offers, ([, offer]) => JSON.stringify(offer));
  const offers = [...alike.values()].map((group) => [group.flatMap(([keys]) => keys), group[0]![1]] as const);
  return { ...tables, offers: offers.filter(([, offer]) => offer.length > 0) };
}
