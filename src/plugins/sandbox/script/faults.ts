import { failed, type UserError } from "../../../base/errors.ts";
import { MEBIBYTE } from "../limits.ts";

export const MAX_HEAP_BYTES = 32 * MEBIBYTE;
export const MAX_STACK_BYTES = 256 * 1024;
const MAX_MESSAGE_LENGTH = 1000;

/** girih's own modules have a prefix that no file's name can have. */
export const OWN = "/girih/";

/** The innermost place in the plugin's own files, as `FILE:LINE`. */
export function placeOf(stack: string | undefined): string | undefined {
  const places = [...(stack ?? "").slice(0, 10_000).matchAll(/^ +at (?:.* \()?(.+?:\d+):\d+\)?$/gm)];
  return places.map(([, place]) => place!).find((place) => !place.startsWith(OWN) && !place.startsWith("<"));
}

function sentence(name: string, message: string): string {
  if (name === "InternalError" && message === "out of memory")
    return `The plugin needed more than ${MAX_HEAP_BYTES / MEBIBYTE} MiB of memory.`;
  if (/^(Maximum call stack size exceeded|stack overflow)/.test(message))
    return "The plugin ran out of stack: its calls are nested too deep.";
  // This is how the library names a thrown null or undefined.
  if (name === "<null>") return "";
  return name === "Error" || name === "" ? message : `${name}: ${message.replace(OWN, OWN.slice(1))}`;
}

/** An exception that a plugin has not caught, as its user is shown it. */
export function uncaught({ name, message, stack }: Pick<Error, "name" | "message" | "stack">): UserError {
  const place = placeOf(stack);
  const said = sentence(name, message.slice(0, MAX_MESSAGE_LENGTH)) || "The plugin threw an error with no message.";
  return failed(place ? `${place}: ${said}` : said);
}
