// Reads the variables, limits and terminal settings that this process was started with, for a new session.

import type { Pointer } from "bun:ffi";
import { decodeOs } from "../../base/os-string.ts";
import type { ProcessDefaults, Variables } from "../../base/process-defaults.ts";
import { bind, cString, readCString } from "../ffi/libc.ts";
import { startingLimits } from "./limits.ts";
import { shellSettings } from "./tty.ts";

const libc = bind({ getenv: { args: ["ptr"], returns: "ptr" } });

const STDIN = 0;
/** bin/girih sets these for the executable alone. */
const HANDED_OVER = /^GIRIH_(START_\d+|CALLED_AS|LOST_FOLDER)$/;

export function withoutNames(variables: Variables, names: RegExp): Variables {
  return Object.fromEntries(Object.entries(variables).filter(([name]) => !names.test(name)));
}

/** `process.env`, in which the runtime has put U+FFFD for bytes that are not UTF-8, with those bytes. */
export function ownVariables(): Variables {
  const entries = Object.entries(withoutNames(process.env as Variables, HANDED_OVER)).map(([name, value]) => {
    const address = value.includes("\ufffd") && libc.getenv(cString(name));
    return [name, address ? readCString(address as Pointer) : value];
  });
  return Object.fromEntries(entries);
}

/** What scripts/hand-over.sh has recorded: the limit on open files, then the parts of the environment. */
function recordedParts(): string[] {
  const parts: string[] = [];
  for (let part = process.env.GIRIH_START_0; part; part = process.env[`GIRIH_START_${parts.length}`]) parts.push(part);
  return parts;
}

function parseEnvironment(block: Uint8Array): Variables {
  const entries = decodeOs(block)
    .split("\0")
    .filter((entry) => entry.indexOf("=") > 0)
    .map((entry) => [entry.slice(0, entry.indexOf("=")), entry.slice(entry.indexOf("=") + 1)]);
  return withoutNames(Object.fromEntries(entries), HANDED_OVER);
}

/** Those of this process's caller. Without bin/girih in between, its variables are ours. */
export function callersDefaults(): ProcessDefaults {
  const [openFiles = "", ...environment] = recordedParts();
  return {
    variables: environment.length > 0 ? parseEnvironment(Uint8Array.fromBase64(environment.join(""))) : ownVariables(),
    limits: startingLimits(/^\d+$/.test(openFiles) ? BigInt(openFiles) : undefined),
    umask: process.umask(),
    terminal: shellSettings(STDIN),
  };
}

/** The environment for one of girih's own processes, which the user's settings for Bun are not meant for. */
export function forOwnProcess(variables: Variables): Variables {
  return withoutNames(variables, /^BUN_/);
}
