import { ZELLIJ_MODES } from "../keys/modes.ts";

/** How an option's value is written. A `list` is any number of strings, and an `address` is an IP address. */
type OptionType = "boolean" | "integer" | "string" | "path" | "choice" | "address" | "list";

interface Traits {
  /** It is read when a session starts, and not again when the file changes. */
  startOnly: boolean;
  /** Though it is `startOnly`, a client can bring a value of its own. */
  perClient: boolean;
  /** A session has one value for it, so a client that changes it does so for everyone. */
  shared: boolean;
  /** The `options` command has a flag for it. */
  flag: boolean;
  /** It is girih's own, and Zellij ignores it. */
  own: boolean;
  /** It may stand in the `girih` block as well as at the top level. */
  inBlock: boolean;
}

export interface OptionDeclaration<Value = unknown> extends Traits {
  type: OptionType;
  choices?: readonly string[];
  default: Value;
  help: string;
}

type Declare<Value> = <Default extends Value | undefined>(
  fallback: Default,
  help: string,
  ...traits: Partial<Traits>[]
) => OptionDeclaration<Default extends undefined ? Value | undefined : Value>;

function kind<Value>(type: OptionType, choices?: readonly string[]): Declare<Value> {
  const usual: Traits = { startOnly: false, perClient: false, shared: false, flag: true, own: false, inBlock: false };
  return (fallback, help, ...traits) => Object.assign({ type, choices, default: fallback, help }, usual, ...traits);
}

const boolean = kind<boolean>("boolean");
const integer = kind<number>("integer");
const string = kind<string>("string");
const path = kind<string>("path");
const address = kind<string>("address");
const list = kind<readonly string[]>("list");
const choice = <const Word extends string>(...words: Word[]): Declare<Word> => kind<Word>("choice", words);

const AT_START = { startOnly: true };
const AT_ATTACH = { startOnly: true, perClient: true };
const SHARED = { shared: true };
const NO_FLAG = { flag: false };
const OWN = { own: true };
const IN_BLOCK = { own: true, inBlock: true };

export const FRAME_STYLES = ["full", "titles", "none"] as const;
export type FrameStyle = (typeof FRAME_STYLES)[number];

/** Every option, under its name in the config file. */
// biome-ignore format: one option a line
export const OPTIONS = {
  default_shell: path(undefined, "The program for new panes, with no arguments; otherwise $SHELL.", SHARED),
  default_cwd: path(undefined, "The directory that new panes start in."),
  default_mode: choice(...ZELLIJ_MODES)("normal", "The base mode, in which unbound keys reach the pane."),
  default_layout: path("default", "The name or path of the layout that a session starts with.", AT_ATTACH),
  layout_dir: path(undefined, "Where layouts are looked up; otherwise `layouts` in the config folder.", AT_ATTACH),
  theme_dir: path(undefined, "Where theme files are read from; otherwise `themes` in the config folder."),
  theme: string("default", "The name of the colour theme."),
  theme_dark: string(undefined, "The theme for a dark terminal. It needs theme_light too."),
  theme_light: string(undefined, "The theme for a light terminal. It needs theme_dark too."),
  simplified_ui: boolean(undefined, "Draw the bars without arrow glyphs; otherwise only terminals known to draw them get them."),
  look: choice("girih", "zellij")("girih", "Whose defaults the theme, the arrows, the names and the titles have.", OWN, SHARED),
  tab_numbers: boolean(true, "Show each tab's number before its name.", OWN),
  automatic_names: boolean(true, "On screen, call unnamed tabs and panes after their program or directory.", OWN, SHARED),
  compact_titles: boolean(true, "Put a pane's title on the line above it, and not on a row of its own.", OWN, SHARED),
  pane_frames: boolean(true, "Draw frames or titles on panes; false forces the style none.", SHARED),
  pane_frame_style: choice(...FRAME_STYLES)("titles", "Whole frames, title lines, or only lines between panes.", SHARED),
  auto_layout: boolean(true, "Place new panes by the swap layouts.", SHARED),
  stacked_resize: boolean(true, "Resizing with no direction folds neighbours into stacks.", SHARED),
  stacked_pane_list: boolean(true, "Draw a stack as a list of titles above its open pane.", SHARED),
  visual_bell: boolean(true, "Flash a pane or tab that rings the bell, and mark it with [!].", SHARED),
  show_startup_tips: boolean(false, "Show a tip when a session starts.", AT_ATTACH),
  show_release_notes: boolean(false, "Show the release notes once for each version.", AT_ATTACH),
  on_force_close: choice("detach", "quit")("detach", "What closing the terminal does to the session.", AT_ATTACH),
  session_name: string(undefined, "The name of a new session; otherwise a random one.", AT_START),
  attach_to_session: boolean(false, "Attach if the session called session_name is already running.", AT_START),
  mirror_session: boolean(false, "All clients share one focus.", AT_START),
  nested_session_handling: choice("ask", "fullscreen", "descend", "never")("ask", "What to do about a session that runs inside a pane."),
  scroll_buffer_size: integer(10_000, "Rows of history that each pane keeps.", AT_START),
  scrollback_editor: path(undefined, "The editor for scrollback and `edit` panes; otherwise $EDITOR or $VISUAL.", SHARED),
  mouse_mode: boolean(true, "Ask the terminal for the mouse.", AT_ATTACH),
  advanced_mouse_actions: boolean(true, "Hovering, grouping by Alt and a click, and Alt with the wheel."),
  mouse_scroll_resize: boolean(true, "Ctrl with the wheel resizes a pane."),
  mouse_hover_effects: boolean(true, "Highlight the frame under the mouse."),
  mouse_hover_tips: boolean(true, "Show help on the frame under the mouse."),
  focus_follows_mouse: boolean(false, "Focus the pane under the mouse."),
  mouse_click_through: boolean(false, "The click that focuses a pane also reaches its program."),
  copy_command: string(undefined, "A command, split at spaces, that is given copied text on its input."),
  copy_clipboard: choice("system", "primary")("system", "Which clipboard copied text goes to."),
  copy_on_select: boolean(true, "Copy a selection when the mouse button is released."),
  word_separators: string("[]{}<>()", "What ends the word that a double click selects, besides white space."),
  osc133_command_selection: boolean(true, "A triple click selects a marked command with its output."),
  dangerously_enable_paste_buffer_read: boolean(false, "Programs may read the clipboard by OSC 52."),
  osc8_hyperlinks: boolean(true, "Pass hyperlinks on to the terminal."),
  styled_underlines: boolean(true, "Pass curly and coloured underlines on to the terminal.", AT_ATTACH),
  support_kitty_keyboard_protocol: boolean(true, "Use the kitty keyboard protocol if the terminal has it.", AT_ATTACH),
  support_kitty_graphics_protocol: boolean(true, "Use the kitty graphics protocol if the terminal has it.", AT_ATTACH),
  host_notification_protocol: choice("auto", "osc9", "osc99", "osc777", "bell", "off")("auto", "How notifications reach the terminal."),
  session_serialization: boolean(true, "Save the session, so that it can be resurrected.", AT_START),
  resume_agents: boolean(true, "Resume agents' conversations on resurrection, without waiting for Enter.", AT_START),
  serialization_interval: integer(60, "Seconds until a changed directory or command is saved.", AT_START),
  serialize_pane_viewport: boolean(false, "Save what the panes show too.", AT_START),
  scrollback_lines_to_serialize: integer(undefined, "Rows of history to save with each pane; 0 is all.", AT_START),
  post_command_discovery_hook: string(undefined, "A shell line that reads $RESURRECT_COMMAND and prints the command to save.", SHARED),
  disable_session_metadata: boolean(false, "Keep this session's tabs and panes out of other sessions' lists and the web server's.", AT_START),
  web_server: boolean(false, "Start the web server with the session.", AT_START),
  web_sharing: choice("on", "off", "disabled")("off", "Whether browsers may attach and watch; off can be turned on later.", AT_START),
  web_server_ip: address("127.0.0.1", "The address that the web server listens on.", AT_START, NO_FLAG),
  web_server_port: integer(8082, "The port that the web server listens on.", AT_START, NO_FLAG),
  web_server_cert: path(undefined, "The web server's TLS certificate.", AT_START, NO_FLAG),
  web_server_key: path(undefined, "The web server's TLS key.", AT_START, NO_FLAG),
  enforce_https_for_localhost: boolean(false, "Require TLS on the loopback address too. Also spelt enforce_https_on_localhost.", AT_START, NO_FLAG),
  client_async_worker_tasks: integer(0, "Sizes a pool of threads in Zellij. girih has no such pool, so this is checked and not used.", AT_START),

  scrollbar: boolean(true, "Show a scrollbar in the last column of a pane while it is scrolled.", OWN),
  right_click_menu: boolean(true, "A right click on a pane or a tab opens its menu.", OWN),
  confirm_close: boolean(true, "Ask before a key or a click closes a pane or a tab in which programs are running.", OWN),
  confirm_quit: boolean(true, "Ask before a key quits a session in which programs are running.", OWN),
  notify_toast: boolean(true, "Show a toast when a pane that you are not looking at becomes blocked or done.", IN_BLOCK),
  notify_terminal: boolean(true, "Send a notification through the terminal when such a pane becomes blocked or done.", IN_BLOCK),
  notify_command: string(undefined, "A shell line that reads, as JSON, which panes have become blocked or done.", IN_BLOCK, SHARED),
  keybind_preset: choice("default", "unlock-first")("default", "The base set of keys, which your own bindings override.", OWN),
  copy_mode_keys: choice("vi", "emacs")("vi", "The keys of copy mode, which your own bindings override.", OWN),
  prefix: string(undefined, "The key that leads to tmux's keys, also while locked, in place of Ctrl b.", IN_BLOCK, NO_FLAG),
  autolock: list([], "Lock the keyboard while one of these programs runs in the focused pane.", OWN, NO_FLAG),
  zellij_shim: boolean(true, "Put a `zellij` command that runs girih on the PATH of panes.", OWN, AT_START),
  tmux_shim: boolean(false, "Give panes `TMUX`, `TMUX_PANE` and a `tmux` command that runs girih.", OWN, AT_START),
  update_environment: list(["SSH_AUTH_SOCK", "SSH_CONNECTION", "DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY"], "Variables that attaching refreshes for new panes.", OWN, NO_FLAG),
  hint_patterns: list([], "Regular expressions for further text to put hints on. A first group narrows the match.", IN_BLOCK, NO_FLAG),
  open_command: string(undefined, "A command, split at spaces, that opens a hint's URL; otherwise xdg-open or open.", IN_BLOCK),
  allow_screen_checksum: boolean(false, "Answer requests for a checksum of the screen (DECRQCRA).", OWN, SHARED),
  web_server_hosts: list([], "Further host names under which the web server may be reached, as behind a proxy.", OWN, AT_START, NO_FLAG),
  web_server_origins: list([], "Further origins whose pages may use the web server, such as https://example.com.", OWN, AT_START, NO_FLAG),
  web_server_proxies: list([], "The addresses of reverse proxies whose X-Forwarded headers are believed.", OWN, AT_START, NO_FLAG),
  mobile_layout: choice("web", "always", "never")("web", "Which small clients get the mobile view.", OWN),
  mobile_threshold_cols: integer(60, "A client with at most this many columns is small; 0 is any.", OWN),
  mobile_threshold_rows: integer(30, "A client with at most this many rows is small; 0 is any.", OWN),
} as const;

export type OptionName = keyof typeof OPTIONS;
export type Options = { [Name in OptionName]: (typeof OPTIONS)[Name]["default"] };

export function defaultOptions(): Options {
  return Object.fromEntries(Object.entries(OPTIONS).map(([name, declared]) => [name, declared.default])) as Options;
}
