// Expands one format for each line of a list. A library asks for every variable of every pane, and most of them are the
// same as on the line before, so a variable is read again only when the thing that it describes is another.

import type { Scope, TmuxServer } from "../model.ts";
import { OPTIONS } from "../options/table.ts";
import { checkLength } from "./budget.ts";
import { Expansion } from "./expansion.ts";
import { jobOutput } from "./jobs.ts";
import { subjectOf } from "./subject.ts";
import { formatOf, type Part } from "./syntax.ts";
import { VARIABLES } from "./variables/table.ts";
import { type Subject, textOf, type Variable } from "./variables/variable.ts";

/** The parts whose text follows from one thing. */
interface Group {
  pick(subject: Subject): unknown;
  last: unknown;
  members: { at: number; part: Exclude<Part, string>; describe: Variable["describe"] }[];
}

const eachLine = (subject: Subject): unknown => subject;
const eachSession = ({ session }: Subject): unknown => session;

function pickFor(part: Exclude<Part, string>): Group["pick"] {
  if (part.kind !== "variable") return eachLine;
  const declared = VARIABLES.get(part.name);
  if (declared) return declared.pick ?? eachLine;
  // Any other name is an option, or else is looked up in the session's environment.
  return OPTIONS.has(part.name) || /[@[]/.test(part.name) ? eachLine : eachSession;
}

/** Nothing may change between two calls of the result, and their scopes differ only in the target and in `line`. */
export function listExpander(server: TmuxServer, text: string): (scope: Scope) => string {
  const { parts } = formatOf(text);
  const texts = parts.map((part) => (typeof part === "string" ? part : ""));
  const byPick = new Map<Group["pick"], Group>();
  for (const [at, part] of parts.entries()) {
    if (typeof part === "string") continue;
    const pick = pickFor(part);
    const describe = part.kind === "variable" ? VARIABLES.get(part.name)?.describe : undefined;
    byPick.getOrInsert(pick, { pick, last: undefined, members: [] }).members.push({ at, part, describe });
  }
  const groups = [...byPick.values()];
  return (scope) => {
    const subject = subjectOf(server, scope);
    let expansion: Expansion | undefined;
    let length = 0;
    for (const group of groups) {
      const thing = group.pick(subject);
      if (thing === group.last) continue;
      group.last = thing;
      for (const { at, part, describe } of group.members) {
        if (describe) texts[at] = thing === undefined ? "" : (textOf(describe(thing, subject)) ?? "");
        else {
          expansion ??= new Expansion(subject, { jobOutput });
          texts[at] = expansion.part(part) ?? "";
        }
        length += texts[at]!.length;
        checkLength(length);
      }
    }
    return texts.join("");
  };
}
