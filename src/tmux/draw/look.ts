import { expandToDraw } from "../formats/expand.ts";
import type { Scope, TmuxServer } from "../model.ts";
import { option } from "../options/read.ts";
import type { OptionName } from "../options/table.ts";
import { type Look, lookOf, PLAIN, parseStyle } from "../styles/style.ts";

type StyleOption = Extract<OptionName, `${string}-style`>;

/** The look that a style option gives, with its formats expanded. One that turns out wrong is the default. */
export function optionLook(server: TmuxServer, name: StyleOption, scope: Scope): Look {
  const isSessions = name.startsWith("status-") || name.startsWith("message-");
  const text = String(option(server, name, isSessions ? scope.session : (scope.pane ?? scope.window)));
  if (text === "default") return PLAIN;
  return lookOf(parseStyle(text.includes("#{") ? expandToDraw(server, text, scope) : text) ?? PLAIN);
}
