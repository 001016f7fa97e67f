import { resolve } from "node:path";
import { failed } from "../../base/errors.ts";

type Variables = Readonly<Record<string, string | undefined>>;

/**
 * A path in an agent's declaration may begin with `~` or `$VARIABLE`, and have alternatives, as in
 * `$AGENT_HOME|~/.agent`. The first whose variable is set is taken.
 */
export function expandPath(path: string, variables: Variables = process.env): string {
  const home = variables.HOME || "/";
  const alternatives = path.split("|").map((each) => {
    const [, name, rest] = /^\$(\w+)(.*)$/s.exec(each.replace(/^~(?=\/|$)/, "$$HOME")) ?? [];
    if (name === undefined) return each;
    const value = name === "HOME" ? home : variables[name];
    return value ? resolve(value.replace(/^~(?=\/|$)/, () => home)) + rest : undefined;
  });
  const found = alternatives.find((each) => each !== undefined);
  if (found === undefined) throw failed(`The path ${JSON.stringify(path)} needs a variable that is not set.`);
  return found;
}
