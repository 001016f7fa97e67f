import type { EventPayload } from "../../plugins/api/api.ts";
import { stateLabel } from "../../session/activity/attention.ts";
import { type Color, DEFAULT_COLOR } from "../../vt/color.ts";
import { type Click, ellipsize, type Line, lineWidth, span } from "../kit/line.ts";
import type { Painter } from "../kit/painter.ts";

export type Tab = EventPayload<"TabUpdate">[number];

/** While tabs are short of room, a name longer than this is cut before anything else gives way. */
const ENOUGH_OF_A_NAME = 20;

/** A row of tabs around the active one, with those that do not fit folded into a count at either end. */
export class TabStrip {
  private readonly active: number;

  constructor(
    private readonly tabs: readonly Tab[],
    private readonly painter: Painter,
    private readonly showsNumbers: boolean,
  ) {
    this.active = Math.max(
      0,
      tabs.findIndex((tab) => tab.active),
    );
  }

  /** The room in which the active tab is recognisable and the others are accounted for. */
  get leastWidth(): number {
    return lineWidth(this.window(this.active, this.active, [this.ribbon(this.active, ENOUGH_OF_A_NAME)]));
  }

  draw(columns: number): Line {
    const whole = this.whole(columns);
    if (whole) return whole;
    if (this.leastWidth > columns) return this.activeAlone(columns);

    let first = this.active;
    let last = this.active;
    let shown = [this.ribbon(this.active, ENOUGH_OF_A_NAME)];
    const tryShowing = (from: number, to: number): boolean => {
      if (from < 0 || to >= this.tabs.length) return false;
      const added = this.ribbon(from < first ? from : to, ENOUGH_OF_A_NAME);
      const ribbons = from < first ? [added, ...shown] : [...shown, added];
      if (lineWidth(this.window(from, to, ribbons)) > columns) return false;
      [first, last, shown] = [from, to, ribbons];
      return true;
    };
    // Taking a tab from each side in turn keeps the active one in the middle.
    for (let growing = true; growing; ) {
      const grewLeft = tryShowing(first - 1, last);
      growing = tryShowing(first, last + 1) || grewLeft;
    }
    const spare = columns - lineWidth(this.window(first, last, shown));
    shown[this.active - first] = this.ribbon(this.active, ENOUGH_OF_A_NAME + spare);
    return this.window(first, last, shown);
  }

  /** Every tab with all of its name, if they fit. */
  private whole(columns: number): Line | undefined {
    const ribbons: Line[] = [];
    for (let room = columns; ribbons.length < this.tabs.length; ) {
      const ribbon = this.ribbon(ribbons.length, columns);
      room -= lineWidth(ribbon);
      if (room < 0) return undefined;
      ribbons.push(ribbon);
    }
    return ribbons.flat();
  }

  private window(first: number, last: number, ribbons: readonly Line[]): Line {
    const after = this.tabs.length - 1 - last;
    return [
      ...(first > 0 ? this.fold(`← +${first}`, first - 1) : []),
      ...ribbons.flat(),
      ...(after > 0 ? this.fold(`+${after} →`, last + 1) : []),
    ];
  }

  private fold(label: string, nearest: number): Line {
    return this.painter.ribbon(label, { place: nearest, click: this.goTo(nearest) });
  }

  /** The name matters most: it gives way to the ribbon's ends and marks only while enough of it is left. */
  private activeAlone(columns: number): Line {
    const name = span(this.tabs[this.active]!.label, this.painter.ribbonLook({ selected: true }));
    const room = columns - lineWidth(this.ribbon(this.active, 0));
    const isEnough = room >= Math.min(name.width, ENOUGH_OF_A_NAME / 2);
    return isEnough ? this.ribbon(this.active, room) : [ellipsize(name, columns)];
  }

  private ribbon(index: number, nameWidth: number): Line {
    const { painter } = this;
    const tab = this.tabs[index]!;
    const selected = index === this.active;
    const look = painter.ribbonLook({ selected, place: index, click: selected ? undefined : this.goTo(index) });
    if (tab.isFlashing) look.foreground = painter.ribbonColors(selected).emphasis[3];
    const numberLook = selected
      ? { ...look, attributes: painter.weight }
      : { ...look, foreground: painter.ribbonColors().emphasis[0] };
    const marksLook = selected ? look : { ...look, foreground: urgencyColor(tab, painter) ?? look.foreground };
    const number = this.showsNumbers ? [span(`${tab.position + 1} `, numberLook)] : [];
    const body = [
      span(" ", look),
      ...number,
      ellipsize(span(tab.label, look), nameWidth),
      span(`${marks(tab)} `, marksLook),
    ];

    const { players } = painter.theme;
    const blocks = tab.otherClients
      .slice(0, players.length)
      .map((client) =>
        span(" ", { ...look, background: players.at((client - 1) % players.length)!, hover: undefined }),
      );
    const whole = blocks.length === 0 ? body : [...body, span("[", look), ...blocks, span("]", look)];
    // A ribbon with no fill has no arrows. It keeps their room, so that tabs stay put when another is selected.
    const ends = painter.arrowFonts && look.background === DEFAULT_COLOR ? [span(" ", look)] : [];
    return [...ends, ...painter.withArrows(whole), ...ends];
  }

  private goTo(index: number): Click {
    return [{ name: "go-to-tab", args: { index: this.tabs[index]!.position + 1 } }];
  }
}

/** Only a ribbon with no fill can show these colours. */
function urgencyColor({ state, done, attention, hasBell }: Tab, { theme: { roles } }: Painter): Color | undefined {
  if (state === "blocked") return roles?.bad;
  if (done) return roles?.good;
  return attention || hasBell ? roles?.warning : undefined;
}

function marks(tab: Tab): string {
  const fullscreen = tab.isFullscreen ? " (FULLSCREEN)" : "";
  const sync = tab.isSynced ? " (SYNC)" : "";
  const label = stateLabel(tab);
  const state = label ? ` [${label}]` : "";
  return fullscreen + sync + state + (tab.attention || tab.hasBell || tab.isFlashing ? " [!]" : "");
}
