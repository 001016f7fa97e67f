import { capitalized } from "../../config/keys/modes.ts";
import { flagName } from "../core/arg.ts";

/** `new-pane` as a key binding spells it: `NewPane`. */
export function pascalCase(name: string): string {
  return name.split("-").map(capitalized).join("");
}

/** The reverse: the action that a binding of this name would be. */
export function kebabCase(name: string): string {
  return flagName(name).replace(/^-/, "");
}

/** An argument's name as a property or child: `close_on_exit`. */
export function settingName(name: string): string {
  return flagName(name).replaceAll("-", "_");
}
