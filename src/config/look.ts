// What the `look` option comes to, and how a config is fitted to the terminal that shows it.

import { invalid } from "../base/errors.ts";
import { currentVariables } from "../os/process/variables.ts";
import type { Config } from "./config.ts";
import type { Options } from "./options/options.ts";
import { fittedTheme } from "./themes/girih.ts";

/** The defaults that `look "zellij"` changes, besides what the theme "default" is. */
export const ZELLIJ_LOOK: Partial<Options> = {
  simplified_ui: false,
  tab_numbers: false,
  automatic_names: false,
  compact_titles: false,
};

/** The look that GIRIH_LOOK asks for, which the config file overrides. */
export function lookInEnvironment(): Options["look"] | undefined {
  const look = currentVariables().GIRIH_LOOK || undefined;
  if (look === undefined || look === "girih" || look === "zellij") return look;
  throw invalid(`GIRIH_LOOK is ${JSON.stringify(look)}, and must be "girih" or "zellij".`);
}

export interface TtyLook {
  /** Unset until the terminal has said. */
  dark: boolean | undefined;
  hasOnly16Colors: boolean;
  drawsPowerline: boolean;
}

const fitted = new WeakMap<Config, Config[]>();

/** Terminals that are alike get the same object, so watchers can share their frames. */
export function fitToTty(config: Config, { dark, hasOnly16Colors, drawsPowerline }: TtyLook): Config {
  const theme = fittedTheme(config.theme, dark, hasOnly16Colors);
  const arrowFonts = !(config.options.simplified_ui ?? !drawsPowerline);
  const known = fitted.getOrInsertComputed(config, () => [config]);
  const same = known.find((each) => each.theme === theme && each.arrowFonts === arrowFonts);
  if (!same) known.push({ ...config, theme, arrowFonts });
  return same ?? known.at(-1)!;
}
