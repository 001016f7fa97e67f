import { currentVariables } from "../../os/process/variables.ts";
import { homeFolder } from "../../storage/paths.ts";
import { kdlError } from "./errors.ts";
import type { Position } from "./nodes.ts";

const EXPANSION = /^~(?=\/|$)|\$\$|\$([\p{L}\p{N}_]+)|\$\{([^{}$:]+)(?::-([^{}]*))?\}/gu;

/** Expands `~`, `$NAME`, `${NAME}` and `${NAME:-fallback}`. `$$` is a dollar sign. */
function expand(path: string): { expanded: string; unset: string | undefined } {
  const variables = currentVariables();
  let unset: string | undefined;
  const expanded = path.replace(EXPANSION, (whole: string, bare?: string, braced?: string, fallback?: string) => {
    const name = bare ?? braced;
    if (name === undefined) return whole === "~" ? homeFolder() : "$";
    const value = Object.hasOwn(variables, name) ? variables[name] : fallback;
    if (value === undefined) unset ??= name;
    return value ?? whole;
  });
  return { expanded, unset };
}

/** For layouts, where an unset variable is an error. */
export function expandPath(path: string, at: Position): string {
  const { expanded, unset } = expand(path);
  if (unset === undefined) return expanded;
  throw kdlError(at, `The variable ${unset} is not set.`, `Set it, or give a fallback: \${${unset}:-value}.`);
}

/** For plugins and key bindings, where Zellij takes a path that names an unset variable as it is. */
export function expandPathIfPossible(path: string): string {
  const { expanded, unset } = expand(path);
  return unset === undefined ? expanded : path;
}
