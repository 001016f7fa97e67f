// Random formats. They leave out what differs between two servers, such as times, pids and paths.

import type { Dice } from "./dice.ts";

/** The user options that the formats read. */
export const VALUES: Record<string, string> = {
  "@empty": "",
  "@zero": "0",
  "@number": "42",
  "@word": "abABab",
  "@path": "/usr/local bin/tool.tar.gz",
  "@wide": "日本語 café",
  "@styled": "#[fg=red]one##two#[default] three",
  "@shell": "a|b;c $d `e` \"f\" 'g' *?[#=%]",
  "@format": "#{session_name}:#I,#{=2:@word}",
  "@time": "1445765102",
};

const VARIABLES = `
  active_window_index alternate_on cursor_flag cursor_shape cursor_x cursor_y history_limit history_size host host_short
  last_window_index loop_last_flag next_session_id pane_active pane_at_bottom pane_at_left pane_at_right pane_at_top pane_bg
  pane_bottom pane_dead pane_format pane_height pane_id pane_in_mode pane_index pane_input_off pane_last pane_left
  pane_marked pane_marked_set pane_pipe pane_right pane_start_command pane_synchronized pane_title pane_top pane_width
  scroll_region_lower scroll_region_upper server_sessions session_alerts session_attached session_format session_group
  session_group_list session_group_size session_grouped session_id session_marked session_name session_stack
  session_windows version window_active window_active_sessions window_active_sessions_list window_end_flag window_flags
  window_format window_height window_id window_index window_last_flag window_layout window_linked window_linked_sessions
  window_linked_sessions_list window_marked_flag window_name window_panes window_raw_flags window_stack_index
  window_start_flag window_visible_layout window_width window_zoomed_flag buffer_name buffer_sample buffer_size
  base-index mouse status-left prefix command-alias[1] remain-on-exit status-keys LANG nothing`
  .trim()
  .split(/\s+/);

const TEXT = "a b ab AB 0 1 7 -3 2.5 x.y é 日 / - _ ## #, #} #S #I #W #P #D #F #x #[bold] #[fg=#FF0000] ##[x] ( ) {";
const GLOBS = "* a* *b ?b* [a-c]* *[!0-9] *AB* \\* [[:digit:]]* */*";
const REGEXES = "a b$ ^a. (a|B)(.) [0-9]+ a*b [^a]+ (ab)+ \\. .* x? [[:alpha:]] ( b+|A";

function name(dice: Dice): string {
  return dice.pick(dice.chance(50) ? Object.keys(VALUES) : VARIABLES);
}

function modifier(dice: Dice): string {
  const length = dice.number(-9, 9);
  return dice.pick([
    ..."b d q q/h n w E".split(" "),
    `=${length}`,
    `=/${length}/..`,
    `p${length * 2}`,
    `s/${dice.word(REGEXES)}/${dice.word("x <\\1> \\0\\0 é ")}/${dice.word("i  ")}`,
  ]);
}

function replacement(dice: Dice, depth: number): string {
  const inner = (): string => randomFormat(dice, depth - 1);
  const number = (): string => dice.word("0 1 2 7 -3 2.5 1e2 0.125 x #{pane_width} #{@number} #{window_index}");
  const condition = (): string => (dice.chance(60) ? name(dice) : inner());
  return dice.pick<() => string>([
    () => name(dice),
    () => `${dice.several(1, 3, () => modifier(dice)).join(";")}:${name(dice)}`,
    () => `${modifier(dice)}:#{${replacement(dice, depth - 1)}}`,
    () => `?${dice.several(1, 2, () => `${condition()},${inner()}`).join(",")}${dice.chance(70) ? `,${inner()}` : ""}`,
    () => `${dice.word("== != < > <= >=")}:${inner()},${inner()}`,
    () => `${dice.word("&& || ! !!")}:${dice.several(1, 3, inner).join(",")}`,
    () => `m${dice.word("/i ")}:${dice.word(GLOBS)},${inner()}`,
    () => `m/r${dice.word("i ")}:${dice.word(REGEXES)},${inner()}`,
    () => `e|${dice.word("+ - * / m == != < >=")}${dice.word("|f |f|0 |f|4 ||1  ")}:${number()},${number()}`,
    () => `a:${dice.number(20, 130)}`,
    () => `c:${dice.word("red brightblue colour3 colour100 colour240 #12abEF default orange x")}`,
    () => `t${dice.word("/f/%%%%Y-%%%%j#:%%%%H  /p")}:${dice.word("@time @word @zero")}`,
    () => `l:${inner()}`,
    () => `R:${inner()},${dice.number(0, 3)}`,
    () => `N${dice.word("/s /w ")}:${dice.word("one two main work")}`,
    // tmux crashes on a second format for `S` unless the client is attached.
    () => `S${dice.word("/i /n /nr /ir")}:${inner()}`,
    () => `W${dice.word("/i /ir")}:${dice.several(1, 2, inner).join(",")}`,
    () => `P${dice.word("/r ")}:${dice.several(1, 2, inner).join(",")}`,
  ])();
}

export function randomFormat(dice: Dice, depth = 3): string {
  const part = (): string => {
    if (dice.chance(35)) return dice.word(TEXT);
    return `#{${depth > 0 ? replacement(dice, depth) : name(dice)}}`;
  };
  const format = dice.several(1, depth > 2 ? 3 : 2, part).join("");
  // In tmux, a loop upsets the order of one of its own kind that it is inside.
  return /#\{([SWP])[/:].*#\{\1[/:]/.test(format) ? randomFormat(dice, depth) : format;
}
