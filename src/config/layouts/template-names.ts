import { quoted } from "../kdl/errors.ts";
import { type KdlNode, kdlError } from "../kdl/index.ts";
import { peek, textSetting } from "./settings.ts";

/** Words of the grammar that cannot name a template or stand outside `layout`. Adding one would break users' files. */
export const RESERVED_WORDS: readonly string[] = `
  layout pane tab children plugin command args edit cwd name size focus borderless split_direction
  close_on_exit start_suspended hide_floating_panes contents_file
  pane_template tab_template default_tab_template new_tab_template swap_tiled_layout swap_floating_layout`
  .trim()
  .split(/\s+/);

function faultOf(name: string): string | undefined {
  if (name === "") return "is empty";
  if (/[\s()]/.test(name)) return "has a space or a parenthesis in it";
  if (/^\p{N}/u.test(name)) return "starts with a digit";
  return RESERVED_WORDS.includes(name) ? "is a reserved word" : undefined;
}

export function templateName(node: KdlNode, isTaken: (name: string) => boolean): string {
  const name = textSetting(node, "name");
  if (name === undefined) throw kdlError(node.at, `A ${node.name} needs a name.`, `Write ${node.name} name="...".`);
  const fault = faultOf(name) ?? (isTaken(name) ? "is already in use" : undefined);
  if (fault) throw kdlError(peek(node, "name")!.at, `The template name ${quoted(name)} ${fault}.`);
  return name;
}
