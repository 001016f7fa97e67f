/** How an option's value is written. */
export type OptionType = "boolean" | "integer" | "string" | "path";

export interface OptionDeclaration<Value> {
  type: OptionType;
  default: Value;
  help: string;
}

function option<Value>(type: OptionType, fallback: Value, help: string): OptionDeclaration<Value> {
  return { type, default: fallback, help };
}

/** Every option, under its name in the config file. */
export const OPTIONS = {
  default_shell: option<string | undefined>("path", undefined, "The program for new panes; otherwise $SHELL."),
  scroll_buffer_size: option<number>("integer", 10_000, "Rows of history that each pane keeps."),
  auto_layout: option<boolean>("boolean", true, "Place new panes by the swap layouts."),
  stacked_resize: option<boolean>("boolean", true, "Resizing with no direction folds neighbours into stacks."),
  stacked_pane_list: option<boolean>("boolean", true, "Draw a stack as a list of titles above its open pane."),
  mouse_mode: option<boolean>("boolean", true, "Ask the terminal for the mouse."),
  simplified_ui: option<boolean>("boolean", false, "Draw the bars without arrow glyphs."),
} as const;

export type Options = { -readonly [Name in keyof typeof OPTIONS]: (typeof OPTIONS)[Name]["default"] };

export function defaultOptions(): Options {
  return Object.fromEntries(Object.entries(OPTIONS).map(([name, declared]) => [name, declared.default])) as Options;
}
