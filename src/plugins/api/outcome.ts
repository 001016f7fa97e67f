import { bool, converted, message, only, text } from "../../protocol/shape.ts";
import { orError, type Reply } from "./define.ts";

/** The reply of a command that has nothing to tell but a failure: `true` in field 1, or the reason in field 2. */
export const succeeded: Reply<unknown> = orError(
  converted<boolean, unknown>(
    bool,
    () => undefined,
    () => true,
  ),
);

/** Likewise, as an empty message or the reason in field 1. */
export const unlessError: Reply<unknown> = {
  value: converted(
    message({}),
    (): unknown => undefined,
    () => ({}),
  ),
  refusal: only(1, text),
};
