import { homeFolder } from "../../os/paths.ts";
import { kdlError, type Position } from "../kdl/index.ts";

const EXPANSION = /^~(?=\/|$)|\$\$|\$([\p{L}\p{N}_]+)|\$\{([^{}$:]+)(?::-([^{}]*))?\}/gu;

/** Expands `~`, `$NAME`, `${NAME}` and `${NAME:-fallback}`. `$$` is a dollar sign. */
export function expandPath(path: string, at: Position): string {
  return path.replace(EXPANSION, (whole: string, bare?: string, braced?: string, fallback?: string): string => {
    const name = bare ?? braced;
    if (name === undefined) return whole === "~" ? homeFolder() : "$";
    const value = process.env[name];
    if (typeof value === "string") return value;
    if (fallback !== undefined) return fallback;
    throw kdlError(at, `The variable ${name} is not set.`, `Set it, or give a fallback: \${${name}:-value}.`);
  });
}
