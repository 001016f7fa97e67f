// Random commands. Most of their targets exist, and some of their flags and values are wrong.

import type { Dice } from "./dice.ts";
import { randomFormat } from "./formats.ts";

/** A pane of the real server, with where it is. */
export interface Place {
  sessionName: string;
  sessionId: string;
  windowIndex: string;
  windowName: string;
  windowId: string;
  paneIndex: string;
  paneId: string;
  layout: string;
}

/** Windows have room for them all. One that has not is left too large by tmux, and shrinks back in girih. */
const MAX_PANES = 12;
const SESSION_NAMES = "main work worker a.b 7 x é";
const WINDOW_NAMES = "one two three t 3 a:b w#S";
const BUFFER_NAMES = "buffer0 buffer1 kept other";
const PRESETS = "even-horizontal even-vertical main-horizontal main-vertical tiled main-vertical-mirrored even nothing";
/** Each with values to try. None of them makes a server act by itself. */
const OPTIONS = `
  base-index 0 1 5 -1 x
  pane-base-index 0 1 70000
  mouse on off 1 maybe
  main-pane-width 20 50% 200
  main-pane-height 5 30%
  other-pane-width 0 10
  tiled-layout-max-columns 0 2
  pane-border-status off top bottom left
  default-size 100x30 41x25 wide
  history-limit 50 2000 many
  buffer-limit 2 50 0
  synchronize-panes on off
  status-left x #S
  status-style bg=red fg=colour9,bold bg=nothing
  status-position top bottom middle
  status-keys vi emacs
  prefix C-a M-F1 None C-
  clock-mode-colour red #00ff00 colour300
  update-environment A B
  update-environment[3] C
  command-alias[20] zoom=resizep
  window-status-f x
  status-l y
  @user a b#{pane_id}
  no-such-option 1`
  .trim()
  .split("\n")
  .map((line) => line.trim().split(" "));

export function randomCommand(dice: Dice, places: readonly Place[]): string[] {
  if (places.length === 0) return ["new-session", "-d", "-s", "main"];
  const session = (place = dice.pick(places)): string =>
    dice.chance(6)
      ? dice.word("nothing $99 wor ma* =wor")
      : dice.pick([place.sessionName, place.sessionId, `=${place.sessionName}`]);
  const window = (place = dice.pick(places)): string => {
    if (dice.chance(25)) return dice.chance(85) ? place.windowId : dice.word("@99 one 1 nothing");
    const special = dice.word("^ $ ! + - +2 {start} {end} {last} {next} 9 t* =t ");
    return `${session(place)}:${dice.chance(25) ? special : dice.pick([place.windowIndex, place.windowIndex, place.windowName])}`;
  };
  const pane = (place = dice.pick(places)): string => {
    if (dice.chance(50)) return dice.chance(92) ? place.paneId : dice.word("%99 ~ {marked} 1 .1");
    const special = dice.word("+ - ! {top} {bottom} {left} {right} {top-left} {bottom-right} 9 ");
    return `${window(place)}.${dice.chance(30) ? special : place.paneIndex}`;
  };
  const index = (): string => `${session()}:${dice.chance(30) ? "" : dice.number(0, 6)}`;
  const to = (target: () => string): string[] => dice.maybe(90, "-t", target());
  const from = (target: () => string): string[] => dice.maybe(90, "-s", target());
  const size = (): string =>
    dice.pick(
      [`${dice.number(1, 40)}`, `${dice.number(1, 99)}%`, `${dice.number(1, 12)}`, "0", "x"].slice(
        0,
        dice.chance(90) ? 3 : 5,
      ),
    );
  const printed = (): string[] => [...dice.maybe(40, "-P"), ...dice.maybe(20, "-F", randomFormat(dice, 1))];
  const listed = (): string[] => [
    "-F",
    `#{line} ${randomFormat(dice, 1)}`,
    ...dice.maybe(25, "-f", randomFormat(dice, 1)),
  ];
  const { paneId, windowId } = dice.pick(places);
  const scope = (): string[] =>
    dice.pick([["-g"], ["-g"], ["-s"], ["-gw"], ["-t", paneId], ["-w", "-t", windowId], ["-p", "-t", paneId]]);
  const [option, ...values] = dice.pick(OPTIONS);
  const buffer = (): string[] => dice.maybe(60, "-b", dice.word(BUFFER_NAMES));
  const environment = (): string[] => dice.pick([["-g"], ["-t", session()]]);
  // Where shared windows get other indexes, tmux shows other windows than before, and can hang. girih does neither.
  const hasSharing = dice.seed % 2 === 0;
  const [sharing, shifting] = hasSharing ? [1, 0] : [0, 1];
  const inserting = (): string[] => (hasSharing ? [] : dice.flags("ab", 15));
  const growth = new Set(places.map(({ paneId }) => paneId)).size < MAX_PANES ? 1 : 0;

  const weighted: [number, () => string[]][] = [
    [
      3 * growth,
      () => [
        "new-session",
        "-d",
        ...dice.maybe(75, "-s", dice.word(SESSION_NAMES)),
        ...dice.maybe(40, "-n", dice.word(WINDOW_NAMES)),
        ...dice.maybe(50, "-x", `${dice.number(30, 200)}`, "-y", `${dice.number(24, 60)}`),
        ...printed(),
      ],
    ],
    [sharing, () => ["new-session", "-d", "-t", session(), ...dice.maybe(60, "-s", dice.word(SESSION_NAMES))]],
    [1, () => ["kill-session", ...dice.flags("aC", 10), ...to(session)]],
    [1, () => ["rename-session", ...to(session), dice.word(SESSION_NAMES)]],
    [1, () => ["has-session", ...to(dice.pick([session, window, pane]))]],
    [
      6 * growth,
      () => [
        "new-window",
        ...inserting(),
        ...dice.flags("dkS", 15),
        ...to(index),
        ...dice.maybe(70, "-n", dice.word(WINDOW_NAMES)),
        ...printed(),
      ],
    ],
    [1, () => ["kill-window", ...dice.flags("a", 10), ...to(window)]],
    [1, () => ["rename-window", ...to(window), dice.word(WINDOW_NAMES)]],
    [3 * sharing, () => ["link-window", ...dice.flags("dk"), ...from(window), ...to(index)]],
    [1, () => ["unlink-window", ...dice.flags("k", 30), ...to(window)]],
    [2, () => ["move-window", ...inserting(), ...dice.flags("dk"), ...from(window), ...to(index)]],
    [shifting, () => ["set-option", "-g", "renumber-windows"]],
    [shifting, () => ["move-window", "-r", "-t", dice.pick(places).sessionId]],
    [2, () => ["swap-window", ...dice.flags("d", 40), ...from(window), ...to(window)]],
    [2, () => ["select-window", ...dice.flags("lnpT", 10), ...to(window)]],
    [2, () => [dice.word("next-window previous-window last-window"), ...to(session)]],
    [
      12 * growth,
      () => [
        "split-window",
        ...dice.flags("h", 50),
        ...dice.flags("bdf"),
        ...dice.maybe(40, "-l", size()),
        ...to(pane),
        ...printed(),
      ],
    ],
    [2, () => ["kill-pane", ...dice.flags("a", 8), ...to(pane)]],
    [
      4,
      () => [
        "select-pane",
        ...dice.maybe(60, `-${dice.word("L R U D l m m M d e")}`),
        ...dice.flags("Z", 15),
        ...to(pane),
      ],
    ],
    [1, () => ["select-pane", "-T", dice.word("title #I é"), ...to(pane)]],
    [1, () => ["last-pane", ...dice.flags("Z"), ...to(window)]],
    [
      5,
      () => [
        "resize-pane",
        ...to(pane),
        ...dice.pick([
          ["-x", size()],
          ["-y", size()],
          ["-Z"],
          [`-${dice.word("L R U D")}`, ...dice.maybe(70, `${dice.number(1, 30)}`)],
        ]),
      ],
    ],
    [
      2,
      () => [
        "resize-window",
        ...to(window),
        ...dice.pick([
          ["-x", `${dice.number(30, 200)}`, "-y", `${dice.number(24, 60)}`],
          [`-${dice.word("L R U D")}`, `${dice.number(1, 20)}`],
        ]),
      ],
    ],
    [
      3,
      () => [
        "select-layout",
        ...to(pane),
        dice.pick([dice.word(PRESETS), dice.word(PRESETS), dice.word("-E -o -n -p"), dice.pick(places).layout]),
      ],
    ],
    [1, () => [dice.word("next-layout previous-layout"), ...to(window)]],
    [1, () => ["rotate-window", ...dice.flags("DZ", 35), ...to(window)]],
    [2, () => ["swap-pane", ...dice.flags("dZ"), ...dice.pick([from(pane), from(pane), ["-U"], ["-D"]]), ...to(pane)]],
    [
      2,
      () => [
        dice.word("join-pane move-pane"),
        ...dice.flags("bdfh", 30),
        ...dice.maybe(30, "-l", size()),
        ...from(pane),
        ...to(pane),
      ],
    ],
    [
      2,
      () => [
        "break-pane",
        ...inserting(),
        ...dice.flags("d"),
        ...dice.maybe(40, "-n", dice.word(WINDOW_NAMES)),
        ...from(pane),
        ...dice.maybe(50, "-t", index()),
        ...printed(),
      ],
    ],
    [5, () => ["set-option", ...dice.flags("aFoqu", 8), ...scope(), option, ...dice.maybe(92, dice.pick(values))]],
    [3, () => ["show-options", ...dice.flags("Aqv"), ...scope(), option]],
    [
      1,
      () => [
        "set-environment",
        ...environment(),
        ...dice.flags("hru", 15),
        dice.word("A B A=B"),
        ...dice.maybe(80, dice.word('1 a"b$c')),
      ],
    ],
    [1, () => ["show-environment", ...environment(), ...dice.flags("hs"), dice.word("A B")]],
    [
      2,
      () => [
        "set-buffer",
        ...dice.flags("a"),
        ...buffer(),
        ...dice.maybe(15, "-n", dice.word(BUFFER_NAMES)),
        ...dice.maybe(90, dice.pick(["text", "two\nlines\t\\", "é", ""])),
      ],
    ],
    [1, () => [dice.word("show-buffer delete-buffer"), ...buffer()]],
    [3, () => ["display-message", "-p", ...to(pane), randomFormat(dice)]],
    [1, () => ["list-sessions", ...listed()]],
    [1, () => ["list-windows", ...dice.flags("a", 40), ...to(session), ...(dice.chance(50) ? listed() : [])]],
    [1, () => ["list-panes", ...dice.flags("as", 30), ...to(window), ...listed()]],
    [1, () => ["if-shell", "-F", ...to(pane), randomFormat(dice, 1), "display -p yes", "display -p no"]],
    [1, () => dice.word("nothing ne kill-s list-w,-Q has,extra splitw,-t rename-window swapp,-y lsb,-F").split(",")],
  ];
  return dice.pick(weighted.flatMap(([weight, make]) => Array.from({ length: weight }, () => make)))();
}
