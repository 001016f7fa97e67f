// The text that an action sends to a pane: given as an argument, or read from standard input.

import { invalid } from "../../base/errors.ts";
import { type Arg, type ArgValues, arg } from "./arg.ts";
import type { Context } from "./define.ts";

export const TEXT_ARGS = {
  text: arg.text({ positional: true, required: true, unless: "stdin", help: "Taken literally" }) as Arg<
    string | undefined
  >,
  stdin: arg.flag({ excludes: ["text"], help: "Read the text from standard input" }),
};

export function givenText({ caller }: Context, args: ArgValues<typeof TEXT_ARGS>): string {
  const text = args.text ?? caller?.input;
  if (text === undefined) throw invalid("--stdin is for the command line; give the text itself.");
  return text;
}
