// The bindings that tmux 3.6a starts with. Their commands are parsed when they are first used.

export type DefaultBinding = readonly [key: string, commands: string, note?: string, repeats?: boolean];

const DIGITS = [..."123456789"];
const ARROWS = ["Up", "Down", "Left", "Right"];
const LAYOUTS = [
  "even-horizontal",
  "even-vertical",
  "main-horizontal",
  "main-vertical",
  "tiled",
  "main-horizontal-mirrored",
  "main-vertical-mirrored",
];

const IN_COPY_MODE = "#{m/r:(copy|view)-mode,#{pane_mode}}";
const WANTS_MOUSE = '"#{||:#{pane_in_mode},#{mouse_any_flag}}"';
const COPY_AFTER_PAUSE = "run -d 0.3 ; send -X copy-pipe-and-cancel";

function ifSeveral(variable: string): string {
  return `#{?#{>:#{${variable}},1},,-}`;
}

function pointedAt(verb: string, variable: string): string {
  return `"#{?${variable},${verb} #[underscore]#{=/9/...:${variable}},}"`;
}

function sessionMenu(place: string): string {
  return `display-menu -T "#[align=centre]#{session_name}" ${place} Next n { switchc -n } Previous p { switchc -p } '' \
Renumber N { movew -r } Rename n { command-prompt -I "#S" { rename "%%" } } '' \
"New Session" s { new } "New Window" w { neww }`;
}

function windowMenu(place: string): string {
  return `display-menu -T "#[align=centre]#{window_index}:#{window_name}" ${place} \
"${ifSeveral("session_windows")}Swap Left" l { swapw -t :-1 } \
"${ifSeveral("session_windows")}Swap Right" r { swapw -t :+1 } "#{?pane_marked_set,,-}Swap Marked" s { swapw } '' \
Kill X { killw } Respawn R { respawnw -k } "#{?pane_marked,Unmark,Mark}" m { selectp -m } \
Rename n { command-prompt -F -I "#W" { renamew -t "#{window_id}" "%%" } } '' \
"New After" w { neww -a } "New At End" W { neww }`;
}

function paneMenu(place: string): string {
  return `display-menu -T "#[align=centre]#{pane_index} (#{pane_id})" ${place} \
"#{?${IN_COPY_MODE},Go To Top,}" < { send -X history-top } \
"#{?${IN_COPY_MODE},Go To Bottom,}" > { send -X history-bottom } '' \
${pointedAt("Search For", "mouse_word")} C-r \
{ if -F "#{?${IN_COPY_MODE},0,1}" "copy-mode -t=" ; send -X -t = search-backward -- "#{q:mouse_word}" } \
${pointedAt("Type", "mouse_word")} C-y { copy-mode -q ; send -l "#{q:mouse_word}" } \
${pointedAt("Copy", "mouse_word")} c { copy-mode -q ; setb "#{q:mouse_word}" } \
"#{?mouse_line,Copy Line,}" l { copy-mode -q ; setb "#{q:mouse_line}" } '' \
${pointedAt("Type", "mouse_hyperlink")} C-h { copy-mode -q ; send -l "#{q:mouse_hyperlink}" } \
${pointedAt("Copy", "mouse_hyperlink")} h { copy-mode -q ; setb "#{q:mouse_hyperlink}" } '' \
"Horizontal Split" h { splitw -h } "Vertical Split" v { splitw -v } '' \
"${ifSeveral("window_panes")}Swap Up" u { swapp -U } "${ifSeveral("window_panes")}Swap Down" d { swapp -D } \
"#{?pane_marked_set,,-}Swap Marked" s { swapp } '' Kill X { killp } Respawn R { respawnp -k } \
"#{?pane_marked,Unmark,Mark}" m { selectp -m } \
"${ifSeveral("window_panes")}#{?window_zoomed_flag,Unzoom,Zoom}" z { resizep -Z }`;
}

function prefixTable(): DefaultBinding[] {
  return [
    ["Space", "next-layout", "Go on to the next layout"],
    ["!", "break-pane", "Move the pane to a window of its own"],
    ['"', "split-window", "Open a pane below"],
    ["#", "list-buffers", "Show the paste buffers"],
    ["$", 'command-prompt -I "#S" { rename-session "%%" }', "Give the session another name"],
    ["%", "split-window -h", "Open a pane on the right"],
    ["&", 'confirm-before -p "kill-window #W? (y/n)" kill-window', "Close the window"],
    ["'", 'command-prompt -T window-target -p index { select-window -t ":%%" }', "Ask which window to go to"],
    ["(", "switch-client -p", "Go to the session before"],
    [")", "switch-client -n", "Go to the session after"],
    [",", 'command-prompt -I "#W" { rename-window "%%" }', "Give the window another name"],
    ["-", "delete-buffer", "Drop the newest paste buffer"],
    [".", 'command-prompt -T target { move-window -t "%%" }', "Ask where to move the window"],
    ["/", 'command-prompt -k -p key { list-keys -1N "%%" }', "Say what a key does"],
    ...["0", ...DIGITS].map((n): DefaultBinding => [n, `select-window -t :=${n}`, `Go to window ${n}`]),
    [":", "command-prompt", "Type a command"],
    [";", "last-pane", "Go back to the last pane"],
    ["<", windowMenu("-x W -y W"), "Open the window's menu"],
    ["=", "choose-buffer -Z", "Pick a buffer to paste"],
    [">", paneMenu("-x P -y P"), "Open the pane's menu"],
    ["?", "list-keys -N", "Show these keys"],
    ["C", "customize-mode -Z", "Browse the options"],
    ["D", "choose-client -Z", "Pick a client to detach"],
    ["E", "select-layout -E", "Even out the panes beside this one"],
    ["L", "switch-client -l", "Go back to the last session"],
    ["M", "select-pane -M", "Unmark the marked pane"],
    ["[", "copy-mode", "Scroll, search and copy"],
    ["]", "paste-buffer -p", "Paste the newest buffer"],
    ["c", "new-window", "Open a window"],
    ["d", "detach-client", "Detach"],
    ["f", 'command-prompt { find-window -Z "%%" }', "Find a pane by its text"],
    ["i", "display-message", "Say which window this is"],
    ["l", "last-window", "Go back to the last window"],
    ["m", "select-pane -m", "Mark or unmark the pane"],
    ["n", "next-window", "Go to the window after"],
    ["o", "select-pane -t :.+", "Go to the pane after"],
    ["p", "previous-window", "Go to the window before"],
    ["q", "display-panes", "Number the panes"],
    ["r", "refresh-client", "Draw the screen again"],
    ["s", "choose-tree -Zs", "Pick a session"],
    ["t", "clock-mode", "Tell the time"],
    ["w", "choose-tree -Zw", "Pick a window"],
    ["x", 'confirm-before -p "kill-pane #P? (y/n)" kill-pane', "Close the pane"],
    ["z", "resize-pane -Z", "Zoom the pane in or out"],
    ["{", "swap-pane -U", "Swap with the pane before"],
    ["}", "swap-pane -D", "Swap with the pane after"],
    ["~", "show-messages", "Show the log of messages"],
    ["DC", "refresh-client -c", "Let the view follow the cursor again", true],
    ["PPage", "copy-mode -u", "Scroll back a page"],
    ...LAYOUTS.map((name, at): DefaultBinding => [`M-${at + 1}`, `select-layout ${name}`, `Lay out as ${name}`]),
    ["M-n", "next-window -a", "Go forward to a window that has an alert"],
    ["M-o", "rotate-window -D", "Move each pane one place on"],
    ["M-p", "previous-window -a", "Go back to a window that has an alert"],
    ["C-b", "send-prefix", "Type the prefix"],
    ["C-o", "rotate-window", "Move each pane one place back"],
    ["C-z", "suspend-client", "Suspend, and return to the shell"],
    ...ARROWS.flatMap((key): DefaultBinding[] => {
      const [flag, way] = [`-${key[0]}`, key.toLowerCase()];
      return [
        [key, `select-pane ${flag}`, `Go one pane ${way}`, true],
        [`M-${key}`, `resize-pane ${flag} 5`, `Move the pane's edge 5 cells ${way}`, true],
        [`C-${key}`, `resize-pane ${flag}`, `Move the pane's edge ${way}`, true],
        [`S-${key}`, `refresh-client ${flag} 10`, `Pan a large window ${way}`, true],
      ];
    }),
  ];
}

function rootTable(): DefaultBinding[] {
  const copyUnit = (unit: string): string =>
    `selectp -t = ; if -F ${WANTS_MOUSE} { send -M } { copy-mode -H ; send -X select-${unit} ; ${COPY_AFTER_PAUSE} }`;
  const takesRightButton = `"#{||:#{mouse_any_flag},#{&&:#{pane_in_mode},#{?${IN_COPY_MODE},0,1}}}"`;
  return [
    ["MouseDown1Pane", "selectp -t = ; send -M"],
    ["MouseDown1Status", "switch-client -t ="],
    ["MouseDown1ScrollbarUp", "copy-mode -u"],
    ["MouseDown1ScrollbarDown", "copy-mode -d"],
    ["MouseDown2Pane", `selectp -t = ; if -F ${WANTS_MOUSE} { send -M } { pasteb -p }`],
    ["MouseDown3Pane", `if -F -t = ${takesRightButton} { selectp -t = ; send -M } { ${paneMenu("-t = -x M -y M")} }`],
    ["M-MouseDown3Pane", paneMenu("-t = -x M -y M")],
    ...["", "M-"].flatMap((alt): DefaultBinding[] => [
      [`${alt}MouseDown3Status`, windowMenu("-t = -x W -y W")],
      [`${alt}MouseDown3StatusLeft`, sessionMenu("-t = -x M -y W")],
    ]),
    ["MouseDrag1Pane", `if -F ${WANTS_MOUSE} { send -M } { copy-mode -M }`],
    ["MouseDrag1ScrollbarSlider", "copy-mode -S"],
    ["MouseDrag1Border", "resize-pane -M"],
    ["WheelUpPane", 'if -F "#{||:#{alternate_on},#{pane_in_mode},#{mouse_any_flag}}" { send -M } { copy-mode -e }'],
    ["WheelUpStatus", "previous-window"],
    ["WheelDownStatus", "next-window"],
    ["DoubleClick1Pane", copyUnit("word")],
    ["TripleClick1Pane", copyUnit("line")],
  ];
}

/** The commands of copy mode that need no argument, each with its keys in Emacs's table and in vi's. */
const COPY_KEYS: readonly (readonly [command: string, emacs: string, vi: string])[] = [
  ["append-selection-and-cancel", "", "A"],
  ["back-to-indentation", "M-m", "^"],
  ["begin-selection", "C-Space", "Space"],
  ["bottom-line", "", "L"],
  ["cancel", "Escape q C-c", "q C-c"],
  ["clear-selection", "C-g", "Escape"],
  ["copy-pipe-and-cancel", "M-w C-w MouseDragEnd1Pane", "Enter C-j MouseDragEnd1Pane"],
  ["copy-pipe-end-of-line-and-cancel", "C-k", "D"],
  ["cursor-centre-horizontal", "M-l", ""],
  ["cursor-centre-vertical", "C-l", ""],
  ["cursor-down", "Down C-n", "j Down"],
  ["cursor-left", "Left C-b", "h BSpace Left C-h"],
  ["cursor-right", "Right C-f", "l Right"],
  ["cursor-up", "Up C-p", "k Up"],
  ["end-of-line", "End C-e", "$ End"],
  ["halfpage-down", "M-Down", "C-d"],
  ["halfpage-up", "M-Up", "C-u"],
  ["history-bottom", "M->", "G"],
  ["history-top", "M-<", "g"],
  ["jump-again", ";", ";"],
  ["jump-reverse", ",", ","],
  ["jump-to-mark", "M-x", "M-x"],
  ["middle-line", "M-r", "M"],
  ["next-matching-bracket", "C-M-f", "%"],
  ["next-paragraph", "M-}", "}"],
  ["next-space", "", "W"],
  ["next-space-end", "", "E"],
  ["next-word", "", "w"],
  ["next-word-end", "M-f", "e"],
  ["other-end", "", "o"],
  ["page-down", "Space NPage C-v", "NPage C-f"],
  ["page-up", "PPage M-v", "PPage C-b"],
  ["previous-matching-bracket", "C-M-b", ""],
  ["previous-paragraph", "M-{", "{"],
  ["previous-space", "", "B"],
  ["previous-word", "M-b", "b"],
  ["rectangle-toggle", "R", "v C-v"],
  ["refresh-from-pane", "r", "r"],
  ["scroll-down", "C-Down", "J C-e C-Down"],
  ["scroll-middle", "", "z"],
  ["scroll-up", "C-Up", "K C-y C-Up"],
  ["search-again", "n", "n"],
  ["search-reverse", "N", "N"],
  ["select-line", "", "V"],
  ["set-mark", "X", "X"],
  ["start-of-line", "Home C-a", "0 Home"],
  ["toggle-position", "P", "P"],
  ["top-line", "M-R", "H"],
];

function asking(flags: string, prompt: string, command: string): string {
  return `command-prompt ${flags} -p "(${prompt})" { send -X ${command} -- "%%" }`;
}

function copyTable(isVi: boolean): DefaultBinding[] {
  const jumps = { f: "jump-forward", F: "jump-backward", t: "jump-to-forward", T: "jump-to-backward" };
  const incremental = '-i -I "#{pane_search_string}" -T search';
  const searches: DefaultBinding[] = isVi
    ? [
        ["/", asking("-T search", "search down", "search-forward")],
        ["?", asking("-T search", "search up", "search-backward")],
        ["*", 'send -FX search-forward -- "#{copy_cursor_word}"'],
        ["#", 'send -FX search-backward -- "#{copy_cursor_word}"'],
      ]
    : [
        ["C-s", asking(incremental, "search down", "search-forward-incremental")],
        ["C-r", asking(incremental, "search up", "search-backward-incremental")],
      ];
  return [
    ...COPY_KEYS.flatMap(([command, emacs, vi]) =>
      ((isVi ? vi : emacs).match(/\S+/g) ?? []).map((key): DefaultBinding => [key, `send -X ${command}`]),
    ),
    ...searches,
    ...Object.entries(jumps).map(([key, name]): DefaultBinding => [key, asking("-1", name.replaceAll("-", " "), name)]),
    ...DIGITS.map(
      (n): DefaultBinding => [isVi ? n : `M-${n}`, `command-prompt -N -I ${n} -p (repeat) { send -N "%%" }`],
    ),
    [isVi ? ":" : "g", asking("", "goto line", "goto-line")],
    ["MouseDown1Pane", "selectp"],
    ["MouseDrag1Pane", "selectp ; send -X begin-selection"],
    ["WheelUpPane", "selectp ; send -X -N 5 scroll-up"],
    ["WheelDownPane", "selectp ; send -X -N 5 scroll-down"],
    ["DoubleClick1Pane", `selectp ; send -X select-word ; ${COPY_AFTER_PAUSE}`],
    ["TripleClick1Pane", `selectp ; send -X select-line ; ${COPY_AFTER_PAUSE}`],
  ];
}

export function defaultTables(): Record<string, DefaultBinding[]> {
  return { "copy-mode": copyTable(false), "copy-mode-vi": copyTable(true), prefix: prefixTable(), root: rootTable() };
}
