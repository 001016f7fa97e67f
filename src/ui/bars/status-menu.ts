import type { ModeKeys } from "../../config/keys/keymap.ts";
import type { Mode } from "../../config/keys/modes.ts";
import type { ModeInfo } from "../../plugins/api/api.ts";
import { type Color, DEFAULT_COLOR } from "../../vt/color.ts";
import type { BarState } from "../kit/bar.ts";
import { type Click, firstThatFits, itemsThatFit, type Line, lineWidth, span } from "../kit/line.ts";
import type { Painter } from "../kit/painter.ts";
import {
  commonModifiers,
  findShortcuts,
  type Shortcut,
  separatorFor,
  shortcutText,
  soleActions,
  switchTo,
  toggleShortcut,
} from "../kit/shortcuts.ts";
import { helpShortcuts } from "./help-hint.ts";
import { bindHints, groupHints, MODE_TITLES, menuHints, newPaneHint, quickHints } from "./hints.ts";

/** A ribbon with its keys inside, such as `<p> PANE`. */
export interface MenuItem {
  label: string;
  shortcuts: readonly Shortcut[];
  selected?: boolean;
}

export interface MenuForm {
  brackets?: boolean;
  labels?: boolean;
  /** All items share one ribbon, which saves the arrows between them. */
  joined?: boolean;
}

export const FULL_FORM: MenuForm = { brackets: true, labels: true };
const LABELLED_FORMS: readonly MenuForm[] = [FULL_FORM, { labels: true }, { labels: true, joined: true }];
const BARE_FORMS: readonly MenuForm[] = [{}, { joined: true }];

/** Below this width labels cannot be counted on, so the mode is named outright. */
export const NARROW_COLUMNS = 60;
/** About what one hint takes, such as `Alt + <n> New Pane`. */
const LEAST_QUICK_COLUMNS = 20;
/** The modes that a short bar leaves out, in that order. */
const LESSER_MODES: readonly Mode[] = ["move", "resize", "scroll", "session"];
export const MORE = " ...";

/** The colour of the keys in a mode's hints. */
export function keyColor(painter: Painter): Color {
  return painter.theme.roles?.accent ?? painter.theme.text_unselected.emphasis[2];
}

/** What follows a hint's keys. With no fill it stands close to them, so that it is not read with the next. */
export function hintLabel(painter: Painter, label: string, click?: Click): Line {
  const look = painter.ribbonLook({ click });
  return look.background === DEFAULT_COLOR ? [span(`${label} `, look)] : painter.ribbon(label, { click });
}

/** The mode's name, stripped of its ribbon's ends before any letter is lost. */
export function modeRibbon({ mode }: ModeInfo, painter: Painter, columns: number): Line {
  const ribbon = painter.ribbon(MODE_TITLES[mode], { selected: true });
  return lineWidth(ribbon) <= columns ? ribbon : [span(MODE_TITLES[mode], painter.ribbonLook({ selected: true }))];
}

/**
 * The status bar in normal and locked mode: the keys that enter modes, and some that need none. How to open a pane and
 * how to get help come before the lesser modes.
 */
export function drawMenu(state: BarState, painter: Painter, columns: number): Line {
  const { mode: info, group } = state;
  const items = menuItems(info);
  const essentialItems = [...bindHints(info.keys[info.mode], [newPaneHint()]), ...helpItems(info)];
  const essentials =
    group || columns < NARROW_COLUMNS || items.length === 0 ? [] : drawCompact(essentialItems, painter);
  const beside = essentials.length > 0 ? labelledModes(items, painter, columns - lineWidth(essentials)) : undefined;
  const left = beside ?? drawModeKeys(info, items, painter, columns);
  const spare = columns - lineWidth(left);
  if (!beside && spare < LEAST_QUICK_COLUMNS) return left;
  return painter.spread(left, drawQuickKeys(state, painter, spare) ?? (beside ? essentials : []), columns);
}

/** The longest form with labels that fits, less the lesser modes if need be. */
function labelledModes(items: readonly MenuItem[], painter: Painter, columns: number): Line | undefined {
  for (let dropped = 0; dropped <= LESSER_MODES.length; dropped++) {
    const gone = LESSER_MODES.slice(0, dropped).map((mode) => MODE_TITLES[mode]);
    const kept = items.filter(({ label }) => !gone.includes(label));
    const line = firstThatFits(columns, LABELLED_FORMS, (form) => paintMenu(painter, kept, form));
    if (line) return line;
  }
  return undefined;
}

/** A locked keyboard is meant to be left alone, unless that is where the client rests. */
function helpItems(info: ModeInfo): MenuItem[] {
  const shortcuts = info.mode === "locked" && info.baseMode !== "locked" ? [] : helpShortcuts(info);
  return shortcuts.length > 0 ? [{ label: "Help", shortcuts }] : [];
}

/** `Alt n New Pane  Ctrl b ? Help`, in as few columns as can be. */
function drawCompact(items: readonly MenuItem[], painter: Painter): Line {
  return items.flatMap((item, place) => itemBody(painter, item, place, [], { labels: true }));
}

/** The ways out of normal or locked mode. */
export function menuItems(info: ModeInfo): MenuItem[] {
  const keys = info.keys[info.mode];
  return [...lockItem(info), ...bindHints(keys, menuHints(keys))];
}

/** The longest form of a menu that fits. */
export function drawModeKeys(info: ModeInfo, items: readonly MenuItem[], painter: Painter, columns: number): Line {
  const namesMode = columns < NARROW_COLUMNS || items.length === 0;
  const title = namesMode ? modeRibbon(info, painter, columns) : [];
  const room = columns - lineWidth(title);
  const menu =
    firstThatFits(room, [...LABELLED_FORMS, ...BARE_FORMS], (form) => paintMenu(painter, items, form)) ??
    itemsThatFit(room, menuParts(painter, items, {}), painter.text(MORE));
  return [...title, ...menu];
}

/** All the keys that need no mode, or else those that a click can stand in for. */
function drawQuickKeys({ mode, focus, group }: BarState, painter: Painter, columns: number): Line | undefined {
  const keys = mode.keys[mode.mode];
  const items = group
    ? groupItems(keys, group.marking)
    : lighting(bindHints(keys, quickHints()), "toggle-floating-panes", focus?.floating === true);
  const clickable = items.filter(({ shortcuts }) => soleActions(shortcuts));
  const accent = painter.theme.text_unselected.emphasis[0];
  const help = group ? [] : drawCompact(helpItems(mode), painter);
  return firstThatFits(columns, [items, clickable], (some) => [
    ...paintMenu(painter, some, FULL_FORM, accent),
    ...help,
  ]);
}

export function groupItems(keys: ModeKeys, marking: boolean): MenuItem[] {
  return lighting(bindHints(keys, groupHints()), "toggle-group-marking", marking);
}

function lighting(items: readonly MenuItem[], action: string, isOn: boolean): MenuItem[] {
  return items.map((item) => ({ ...item, selected: isOn && runs(item, action) }));
}

function runs({ shortcuts }: MenuItem, action: string): boolean {
  return shortcuts.some(({ actions }) => actions.some(({ name }) => name === action));
}

/** One key goes both ways. It is named for the way out of the base mode, and lit while the client is out of it. */
function lockItem({ mode, baseMode, keys }: ModeInfo): MenuItem[] {
  const there = findShortcuts(keys[mode], [switchTo(mode === "locked" ? "normal" : "locked")]);
  if (there.length === 0) return [];
  const startsLocked = baseMode === "locked";
  const shortcuts = toggleShortcut(keys, mode === "locked" ? "normal" : "locked", mode) ?? there;
  return [{ label: startsLocked ? "UNLOCK" : "LOCK", shortcuts, selected: startsLocked !== (mode === "locked") }];
}

/** Items in a row, after the modifiers that all their keys share: `Ctrl + <p> PANE <t> TAB`. */
export function paintMenu(painter: Painter, items: readonly MenuItem[], form: MenuForm, modifierColor?: Color): Line {
  return menuParts(painter, items, form, modifierColor).flat();
}

function menuParts(painter: Painter, items: readonly MenuItem[], form: MenuForm, modifierColor?: Color): Line[] {
  const common = commonModifiers(items.flatMap(({ shortcuts }) => shortcuts));
  const bodies = items.map((item, place) => itemBody(painter, item, place, common, form));
  const [first = [], ...rest] = (form.joined ? [bodies.flat()] : bodies).map((body) => painter.withArrows(body));
  if (common.length === 0) return [first, ...rest];
  // A ribbon with no arrow and no fill brings its own space.
  const isSpaced = painter.arrowFonts || first[0]?.look.background === DEFAULT_COLOR;
  const lead = ` ${common.join("-")} +${isSpaced ? "" : " "}`;
  return [[painter.theme.roles ? painter.faint(lead) : painter.text(lead, modifierColor), ...first], ...rest];
}

function itemBody(painter: Painter, item: MenuItem, place: number, common: readonly string[], form: MenuForm): Line {
  const { label, shortcuts, selected = false } = item;
  // A stray click on the bar must not end the session.
  const click = runs(item, "quit") ? undefined : soleActions(shortcuts);
  const look = painter.ribbonLook({ selected, place, click });
  const texts = shortcuts.map((key) => shortcutText(key, common));
  // On the terminal's own background, the key's colour sets it apart well enough.
  const brackets = form.brackets && !painter.theme.roles;
  return [
    span(brackets ? " <" : " ", look),
    span(texts.join(separatorFor(texts)), { ...look, foreground: painter.ribbonColors(selected).emphasis[0] }),
    span(`${brackets ? ">" : ""}${form.labels ? ` ${label}` : ""} `, look),
  ];
}
