import { UserError } from "../../base/errors.ts";
import { nearestHint } from "../../base/nearest.ts";
import { isEnterable } from "../../os/files/files.ts";
import { type ConfigLayer, findTheme } from "../combine.ts";
import type { Config } from "../config.ts";
import type { ConfigContext } from "../context.ts";
import { quoted } from "../kdl/errors.ts";
import { builtinThemeNames } from "../themes/builtin.ts";
import { GIRIH_THEMES } from "../themes/girih.ts";
import { OPTIONS, type OptionName, type Options } from "./options.ts";

export const THEME_OPTIONS = ["theme", "theme_dark", "theme_light"] as const;

export const NO_WORKERS = "client_async_worker_tasks has no effect: girih has no such workers.";

/** Why a theme option that is set will not do what it says. `inForce` has it, and all the other options. */
export function themeWarnings(
  option: (typeof THEME_OPTIONS)[number],
  inForce: Partial<Options>,
  layers: readonly ConfigLayer[],
): string[] {
  const name = inForce[option]!;
  const warnings: string[] = [];
  if (option !== "theme" && (inForce.theme_dark === undefined || inForce.theme_light === undefined))
    warnings.push(`${option} is ignored unless both theme_dark and theme_light are set.`);
  if (name === "default" || findTheme(layers, name)) return warnings;
  const known = layers.flatMap(({ themes, folderThemes }) => Object.keys({ ...themes, ...folderThemes }));
  const hint = nearestHint(name, [...known, ...builtinThemeNames(), ...GIRIH_THEMES.keys(), "zellij", "default"]);
  return [...warnings, `There is no theme named ${quoted(name)}, so the default is used.${hint ? ` ${hint}` : ""}`];
}

function layoutWarnings(name: string, folder: string | undefined, context: ConfigContext): string[] {
  try {
    context.checkLayout(name, folder);
    return [];
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return [`${error.message.split("\n")[0]}${error.hint ? ` ${error.hint}` : ""}`];
  }
}

/**
 * Warnings about flags of `options` that have no effect. `config` is the result of the `layers`, which include the
 * flags.
 */
export function flagWarnings(
  flags: Partial<Options>,
  layers: readonly ConfigLayer[],
  { options, layoutFolder }: Config,
  context: ConfigContext,
): string[] {
  const { layout_dir, default_cwd, default_layout, client_async_worker_tasks } = flags;
  return [
    ...THEME_OPTIONS.flatMap((option) => (flags[option] === undefined ? [] : themeWarnings(option, options, layers))),
    ...[layout_dir, default_cwd].flatMap((path) => (path && !isEnterable(path) ? `There is no folder ${path}.` : [])),
    ...(default_layout === undefined ? [] : layoutWarnings(default_layout, layoutFolder, context)),
    ...(client_async_worker_tasks === undefined ? [] : [NO_WORKERS]),
  ];
}

/** The `wanted` options that a session reads only at its start, and that had another value then. */
export function tooLateFor(running: { name: string; config: Config }, wanted: Partial<Options>): OptionName[] {
  // These two are how a command finds a session that is running, so they have had their effect.
  const held = { ...running.config.options, session_name: running.name, attach_to_session: wanted.attach_to_session };
  return (Object.keys(wanted) as OptionName[]).filter(
    (name) => OPTIONS[name].startOnly && wanted[name] !== undefined && !Bun.deepEquals(wanted[name], held[name]),
  );
}
