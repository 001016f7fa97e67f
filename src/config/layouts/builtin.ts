const SHELL = "pane";

function block(head: string, ...lines: string[]): string {
  return `${head} {\n${lines.join("\n").replace(/^/gm, "    ")}\n}`;
}

function bar(plugin: string, rows = 1, setting?: string): string {
  const head = `plugin location="${plugin}"`;
  return block(`pane size=${rows} borderless=true`, setting ? block(head, setting) : head);
}

function sideBySide(...panes: string[]): string {
  return block('pane split_direction="vertical"', ...panes);
}

interface Builtin {
  /** The panes of a tab, around the one that is given. */
  surround: (body: string) => string[];
  /** How many panes that adds, for a layout that has swap layouts. */
  added?: number;
  config?: string;
}

const BUILTINS = new Map<string, Builtin>(
  Object.entries<Builtin>({
    default: { added: 2, surround: (body) => [bar("tab-bar"), body, bar("status-bar")] },
    compact: { added: 1, surround: (body) => [body, bar("compact-bar")] },
    classic: {
      added: 2,
      surround: (body) => [
        bar("tab-bar", 1, "hide_swap_layout_indication true"),
        body,
        bar("status-bar", 2, "classic true"),
      ],
    },
    strider: {
      added: 3,
      surround: (body) => [
        bar("tab-bar"),
        sideBySide(block('pane size="20%"', 'plugin location="strider"'), body),
        bar("status-bar", 2),
      ],
    },
    "disable-status-bar": { surround: (body) => [bar("tab-bar"), body] },
    welcome: {
      surround: () => [block("pane borderless=true", 'plugin location="welcome-screen"')],
      config: "session_serialization false",
    },
  }),
);

export function builtinLayoutNames(): string[] {
  return [...BUILTINS.keys()];
}

export function builtinLayoutText(name: string): string | undefined {
  // Zellij's `setup --dump-layout` knows this one by a shorter name.
  const builtin = BUILTINS.get(name === "disable-status" ? "disable-status-bar" : name);
  return builtin && `${block("layout", ...builtin.surround(SHELL))}\n${builtin.config ? `${builtin.config}\n` : ""}`;
}

/** The swap file that goes with a built-in layout, if it has one. */
export function builtinSwapText(name: string): string | undefined {
  const builtin = BUILTINS.get(name);
  if (builtin?.added === undefined) return undefined;
  const template = block('tab_template name="bars"', ...builtin.surround("children"));
  return `${[template, ...tiledSwaps(builtin.added), ...floatingSwaps()].join("\n\n")}\n`;
}

function tiledSwaps(added: number): string[] {
  const swap = (name: string, ...entries: string[]): string => block(`swap_tiled_layout name="${name}"`, ...entries);
  const upTo = (shells: number, ...panes: string[]): string => block(`bars max_panes=${shells + added}`, ...panes);
  const from = (shells: number, pane: string): string => block(`bars min_panes=${shells + added}`, pane);
  const [rest, four] = ["{ children; }", "{ pane; pane; pane; pane; }"];
  const column = (panes: string): string => `pane ${panes}`;
  const row = (panes: string): string => `pane split_direction="vertical" ${panes}`;
  const stack = `pane stacked=true ${rest}`;
  return [
    swap(
      "vertical",
      upTo(3, sideBySide(SHELL, column(rest))),
      upTo(6, sideBySide(column(rest), column(four))),
      upTo(10, sideBySide(column(rest), column(four), column(four))),
    ),
    swap("horizontal", upTo(2, SHELL, SHELL), upTo(6, row(rest), row(four)), upTo(10, row(rest), row(four), row(four))),
    swap("stacked", from(2, stack)),
    swap("half-stacked", from(3, sideBySide(SHELL, stack))),
  ];
}

function floatingSwaps(): string[] {
  const swap = (name: string, ...entries: string[]): string => block(`swap_floating_layout name="${name}"`, ...entries);
  const upTo = (...places: string[]): string =>
    block(`floating_panes max_panes=${places.length}`, ...places.map((place) => `pane ${place}`));
  const [narrow, small, large] = ['width="45%"', 'width="45%" height="45%"', 'width="90%" height="90%"'];
  const pair = (y: number, size: string): string[] => [1, 50].map((x) => `x="${x}%" y="${y}%" ${size}`);
  const stepped = Array.from({ length: 9 }, (_, index) => `x="5%" y=${index + 1} ${large}`);
  return [
    swap("staggered", "floating_panes"),
    swap("enlarged", upTo(...stepped, `x=10 y=10 ${large}`)),
    swap(
      "spread",
      upTo('x="50%" y="50%"'),
      upTo(...pair(25, narrow)),
      upTo(`y="55%" ${small}`, ...pair(1, narrow)),
      upTo(...pair(55, small), ...pair(1, small)),
    ),
  ];
}
