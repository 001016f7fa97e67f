import { readdirSync } from "node:fs";
import { invalid } from "../../base/errors.ts";
import { nearest } from "../../base/nearest.ts";
import { reasonOf } from "../../os/files/files.ts";
import { type Color, indexedColor, RGB_COLOR, rgbColor } from "../../vt/color.ts";
import { kdlError, quoted } from "../kdl/errors.ts";
import { requireBlock } from "../kdl/fields.ts";
import { readKdlFile } from "../kdl/file.ts";
import { integerOf, type KdlNode, stringOf, valuesOf } from "../kdl/nodes.ts";
import type { Warnings } from "../kdl/warnings.ts";
import { type ComponentColors, fallbackTheme, THEME_COMPONENTS, type Theme, themeFromPalette } from "./theme.ts";

const MAX_THEME_FILES = 1000;
const PALETTE = ["fg", "bg", "black", "red", "green", "yellow", "blue", "magenta", "cyan", "white", "orange"];
const EMPHASES = ["emphasis_0", "emphasis_1", "emphasis_2", "emphasis_3"] as const;
const PLAYERS = "multiplayer_user_colors";
const COLOR_FORMS = 'three numbers for red, green and blue, "#rgb", "#rrggbb", or one number from 0 to 255';

function readColor(node: KdlNode, warnings: Warnings): Color | undefined {
  const values = valuesOf(node);
  const hex = values.length === 1 ? /^#((?:[\da-f]{3}){1,2})$/i.exec(stringOf(values[0]) ?? "")?.[1] : undefined;
  if (hex) return RGB_COLOR | Number.parseInt(hex.length === 3 ? hex.replace(/./g, "$&$&") : hex, 16);
  const numbers = values.map(integerOf).filter((number) => number !== undefined);
  if (numbers.length !== values.length || (numbers.length !== 1 && numbers.length !== 3)) return undefined;
  const wild = numbers.findIndex((number) => number !== (number & 0xff));
  if (wild >= 0) warnings.add(values[wild]!.at, "This is not from 0 to 255, and is taken modulo 256.");
  const [first = 0, green = 0, blue = 0] = numbers.map((number) => number & 0xff);
  return numbers.length === 1 ? indexedColor(first) : rgbColor(first, green, blue);
}

export function optionalColor(node: KdlNode | undefined, warnings: Warnings): Color | undefined {
  const color = node && readColor(node, warnings);
  if (node && color === undefined) warnings.add(node.at, `This is ignored: a colour is ${COLOR_FORMS}.`);
  return color;
}

function requiredColor(parent: KdlNode, name: string, warnings: Warnings): Color {
  const children = requireBlock(parent);
  const node = children.find((child) => child.name === name);
  if (!node) {
    const slip = children.find((child) => nearest(child.name, [name]) && !/^(?:emphasis_\d|[fb]g)$/.test(child.name));
    const hint = slip && `Did you mean ${quoted(name)}?`;
    throw kdlError((slip ?? parent).at, `${quoted(parent.name)} lacks the colour ${quoted(name)}.`, hint);
  }
  const color = readColor(node, warnings);
  if (color === undefined) throw kdlError((valuesOf(node)[0] ?? node).at, `A colour is ${COLOR_FORMS}.`);
  return color;
}

function readComponent(node: KdlNode, warnings: Warnings): ComponentColors {
  const colors = warnings.firstOfEach(requireBlock(node), ["base", "background", ...EMPHASES], "a component's colour");
  const emphasis = (index: 0 | 1 | 2 | 3): Color => requiredColor(node, EMPHASES[index], warnings);
  return {
    base: requiredColor(node, "base", warnings),
    background: optionalColor(colors.get("background"), warnings) ?? indexedColor(0),
    emphasis: [emphasis(0), emphasis(1), emphasis(2), emphasis(3)],
  };
}

function readPalette(node: KdlNode, warnings: Warnings): Theme {
  warnings.firstOfEach(requireBlock(node), PALETTE, "a colour of the palette");
  const colors = new Map(PALETTE.map((name) => [name, requiredColor(node, name, warnings)]));
  return themeFromPalette((name) => colors.get(name) ?? indexedColor(0));
}

function readTheme(node: KdlNode, warnings: Warnings): Theme {
  const children = requireBlock(node);
  const others = children.filter(({ name }) => !PALETTE.includes(name));
  if (!others[0]) return readPalette(node, warnings);
  if (others.length < children.length) {
    const { name, at } = others[0];
    const meant = nearest(
      name,
      PALETTE.filter((color) => !children.some((child) => child.name === color)),
    );
    const message = `${quoted(name)} is not one of the palette's 11 colours, so the whole palette is ignored.`;
    warnings.add(at, message, meant && `Did you mean ${quoted(meant)}?`);
  }
  const theme = fallbackTheme();
  for (const [name, child] of warnings.firstOfEach(others, [...THEME_COMPONENTS, PLAYERS], "a theme component")) {
    const component = THEME_COMPONENTS.find((each) => each === name);
    if (component) {
      theme[component] = readComponent(child, warnings);
    } else {
      const names = theme.players.map((_, index) => `player_${index + 1}`);
      const colors = warnings.firstOfEach(child.children ?? [], names, "a player");
      theme.players = theme.players.map((usual, index) => optionalColor(colors.get(names[index]!), warnings) ?? usual);
    }
  }
  return theme;
}

export function readThemes(block: KdlNode, warnings: Warnings): Record<string, Theme> {
  return Object.fromEntries(requireBlock(block).map((node) => [node.name, readTheme(node, warnings)]));
}

function themeFiles(folder: string): string[] {
  let names: string[];
  try {
    names = readdirSync(folder).filter((name) => name.endsWith(".kdl") && !name.startsWith("."));
  } catch (error) {
    throw invalid(`Cannot read the theme folder ${folder}: ${reasonOf(error)}.`);
  }
  if (names.length > MAX_THEME_FILES) throw invalid(`${folder} holds more than ${MAX_THEME_FILES} theme files.`);
  return names.sort().map((name) => `${folder}/${name}`);
}

export function readThemeFolder(folder: string, warnings: Warnings): Record<string, Theme> {
  const themes = themeFiles(folder).flatMap((path) => {
    const { nodes, at } = readKdlFile(path);
    const block = warnings.firstOfEach(nodes, ["themes"], "read in a theme file").get("themes");
    if (!block) throw kdlError(at, "A file in the theme folder must have a themes { } block.");
    return Object.entries(readThemes(block, warnings));
  });
  return Object.fromEntries(themes);
}
