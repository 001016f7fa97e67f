import { resolve } from "../../base/path.ts";
import { OPTIONS, type OptionDeclaration } from "../../config/options/options.ts";
import { type Arg, type Args, arg } from "./arg.ts";

function optionArg({ type, choices = [], help }: OptionDeclaration): Arg {
  if (type === "boolean") return arg.boolean({ help });
  if (type === "integer") return arg.integer({ help });
  if (type === "choice") return arg.choice(choices)({ help });
  if (type === "list") return arg.texts({ help: `${help} Repeat the flag for each.` });
  return type === "path" ? arg.path({ help }) : arg.text({ help });
}

const withFlags = Object.entries(OPTIONS).filter(([, declared]) => declared.flag);
const derived: Args = Object.fromEntries(withFlags.map(([name, declared]) => [name, optionArg(declared)]));

/** The flags of the `options` command. */
export const OPTION_ARGS: Args = {
  ...derived,
  copy_clipboard: { ...derived.copy_clipboard!, excludes: ["copy_command"] },
};

const FOLDER_OPTIONS = ["layout_dir", "theme_dir", "default_cwd"] as const;

/** A folder on the command line starts from where the command was given, which the server may not know later. */
export function withFoldersFrom<Flags extends Readonly<Record<string, unknown>>>(cwd: string, flags: Flags): Flags {
  const given = FOLDER_OPTIONS.filter((name) => flags[name] !== undefined);
  return { ...flags, ...Object.fromEntries(given.map((name) => [name, resolve(cwd, `${flags[name]}`)])) };
}
