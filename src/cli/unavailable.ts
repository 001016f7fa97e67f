import { failed, type UserError } from "../protocol/errors.ts";
import { type Command, hasFlag, printHelp } from "./command.ts";

export function notInThisVersion(what: string): UserError {
  return failed(`${what} is not in this version of girih.`);
}

/** A command of Zellij's that this version lacks. It says so, whatever its flags. */
export function unavailable(path: string, purpose: string): Command {
  const summary = `${purpose} Not in this version of girih.`;
  return {
    name: path.split(" ").at(-1)!,
    summary,
    usage: async () => ({ args: {} }),
    async run({ program }, words): Promise<void> {
      if (!hasFlag(words, /^(-h|--help)$/)) throw notInThisVersion(`\`${path}\``);
      await printHelp({ path: `${program} ${path}`, summary, args: {} });
    },
  };
}
