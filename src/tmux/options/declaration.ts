// What an option of tmux is declared with. The declarations are in table/.

/** A pane option can also be set on a window, for all its panes. */
export type OptionScope = "server" | "session" | "window" | "pane";

export type OptionType = "flag" | "number" | "choice" | "string" | "style" | "colour" | "key" | "command";

export type OptionValue = string | number | boolean | readonly string[];

export interface OptionDeclaration<Value extends OptionValue = OptionValue> {
  readonly scope: OptionScope;
  /** For an array, the type of its items. */
  readonly type: OptionType;
  readonly default: Value;
  readonly summary: string;
  /** Why the option is only stored. */
  readonly noEffect?: string;
  readonly range?: readonly [least: number, most: number];
  /** With no value, `set-option` switches between the first two. */
  readonly choices?: readonly string[];
  /** Makes it an array. A value that is given with no index is cut into items at each of these characters. */
  readonly separators?: string;
  readonly isHook?: true;
}

export const INT_MAX = 2 ** 31 - 1;

export const CURSOR_STYLES = [
  "default",
  "blinking-block",
  "block",
  "blinking-underline",
  "underline",
  "blinking-bar",
  "bar",
] as const;

export function flag(scope: OptionScope, value: boolean, summary: string): OptionDeclaration<boolean> {
  return { scope, type: "flag", default: value, summary };
}

export function number(
  scope: OptionScope,
  value: number,
  summary: string,
  range: readonly [number, number] = [0, INT_MAX],
): OptionDeclaration<number> {
  return { scope, type: "number", default: value, summary, range };
}

export function choice<const Choice extends string>(
  scope: OptionScope,
  value: NoInfer<Choice>,
  summary: string,
  choices: readonly Choice[],
): OptionDeclaration<Choice> {
  return { scope, type: "choice", default: value, summary, choices };
}

function textOfType(
  type: OptionType,
): (scope: OptionScope, value: string, summary: string) => OptionDeclaration<string> {
  return (scope, value, summary) => ({ scope, type, default: value, summary });
}

export const string = textOfType("string");
export const style = textOfType("style");
export const colour = textOfType("colour");
export const key = textOfType("key");
export const command = textOfType("command");

export function array(
  scope: OptionScope,
  value: readonly string[],
  summary: string,
  { separators = " ,", type = "string" }: { separators?: string; type?: OptionType } = {},
): OptionDeclaration<readonly string[]> {
  return { scope, type, default: value, summary, separators };
}

export function hook(scope: OptionScope, summary: string): OptionDeclaration<readonly string[]> {
  return { scope, type: "command", default: [], summary, separators: "", isHook: true };
}

export function noEffect<Value extends OptionValue>(
  declaration: OptionDeclaration<Value>,
  reason: string,
): OptionDeclaration<Value> {
  return { ...declaration, noEffect: reason };
}
