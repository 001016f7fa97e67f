// Maps colours to those of a terminal that has only 256 or 16.

import {
  ansiColor,
  COLOR_KIND_MASK,
  type Color,
  DEFAULT_COLOR,
  INDEXED_COLOR,
  indexedColor,
  RGB_COLOR,
} from "../vt/color.ts";
import { usualRgb } from "../vt/palette.ts";
import type { ColorDepth } from "./abilities.ts";

/** The 256 colours are the 16 ANSI ones, a cube of 6 levels a side, and 24 greys. */
const FIRST_OF_CUBE = 16;
const FIRST_GREY = 232;
const GREYS = 24;

const BLACK = 0;
const WHITE = 7;
const BRIGHT = 8;

/** Ratios of contrast, as WCAG measures them. Text keeps the first, or what it had if that was less. */
export const READABLE_CONTRAST = 2;
/** With less than this, the two colours are shades of a picture, or text that is meant to be hidden. */
const LEAST_CONTRAST_OF_TEXT = 1.25;

/** The closest that a terminal with fewer colours can come to a colour. */
export function reduceColor(color: Color, depth: ColorDepth): Color {
  if (depth === "rgb") return color;
  const kind = color & COLOR_KIND_MASK;
  if (kind === RGB_COLOR) {
    const red = (color >> 16) & 0xff;
    const green = (color >> 8) & 0xff;
    const blue = color & 0xff;
    return depth === 256 ? indexedColor(nearestOf256(red, green, blue)) : ansiColor(nearestOf16(red, green, blue));
  }
  return kind === INDEXED_COLOR && depth === 16 ? ansiColor(indexAmong16(color & 0xff)) : color;
}

/** The same for the colour of text, which must still stand out from its background once both are reduced. */
export function reduceForeground(foreground: Color, background: Color, depth: ColorDepth): Color {
  const reduced = reduceColor(foreground, depth);
  if (depth !== 16 || foreground === DEFAULT_COLOR || background === DEFAULT_COLOR) return reduced;
  const ground = reduceColor(background, depth);
  const wanted = Math.min(READABLE_CONTRAST, contrast(foreground, background));
  if (wanted < LEAST_CONTRAST_OF_TEXT || contrast(reduced, ground) >= wanted) return reduced;
  // Another shade of its hue is tried first, then the greys on its side of the background, then the other side.
  const hue = reduced & WHITE || WHITE;
  const isLighter = luminance(foreground) > luminance(background);
  const choices = isLighter ? [BRIGHT + hue, WHITE, BRIGHT + WHITE, BLACK] : [hue, BLACK, BRIGHT + WHITE];
  if (hue === WHITE) choices.shift();
  return choices.map(ansiColor).find((choice) => contrast(choice, ground) >= wanted) ?? reduced;
}

/** Whether a background has become the grey that faint text is shown in. */
export function hidesFaintText(background: Color, reduced: Color): boolean {
  return reduced !== background && reduced === ansiColor(BRIGHT + BLACK);
}

export function contrast(one: Color, other: Color): number {
  const ratio = (luminance(one) + 0.05) / (luminance(other) + 0.05);
  return Math.max(ratio, 1 / ratio);
}

function luminance(color: Color): number {
  const rgb = usualRgb(color);
  const linear = (shift: number): number => (((rgb >> shift) & 0xff) / 0xff) ** 2.2;
  return 0.2126 * linear(16) + 0.7152 * linear(8) + 0.0722 * linear(0);
}

function cubeLevel(step: number): number {
  return step === 0 ? 0 : 55 + 40 * step;
}

function cubeStep(level: number): number {
  return level < 48 ? 0 : Math.max(1, Math.round((level - 55) / 40));
}

function greyLevel(step: number): number {
  return 8 + 10 * step;
}

/** The first 16 are left out, since users change them. */
function nearestOf256(red: number, green: number, blue: number): number {
  const redStep = cubeStep(red);
  const greenStep = cubeStep(green);
  const blueStep = cubeStep(blue);
  const cubeDistance =
    (red - cubeLevel(redStep)) ** 2 + (green - cubeLevel(greenStep)) ** 2 + (blue - cubeLevel(blueStep)) ** 2;
  const greyStep = Math.max(0, Math.min(GREYS - 1, Math.round(((red + green + blue) / 3 - 8) / 10)));
  const grey = greyLevel(greyStep);
  const greyDistance = (red - grey) ** 2 + (green - grey) ** 2 + (blue - grey) ** 2;
  return greyDistance < cubeDistance ? FIRST_GREY + greyStep : FIRST_OF_CUBE + 36 * redStep + 6 * greenStep + blueStep;
}

/** Goes by hue: the tty's own 16 shades are unknown, and by distance most pastel colours would turn grey. */
function nearestOf16(red: number, green: number, blue: number): number {
  const strongest = Math.max(red, green, blue);
  const weakest = Math.min(red, green, blue);
  if (strongest < 64) return BLACK;
  if (strongest - weakest < 40) return strongest < 160 ? BRIGHT + BLACK : strongest < 225 ? WHITE : BRIGHT + WHITE;
  const threshold = weakest + 0.7 * (strongest - weakest);
  const hue = (red > threshold ? 1 : 0) | (green > threshold ? 2 : 0) | (blue > threshold ? 4 : 0);
  return strongest < 225 ? hue : BRIGHT + hue;
}

function indexAmong16(index: number): number {
  if (index < FIRST_OF_CUBE) return index;
  if (index >= FIRST_GREY) {
    const grey = greyLevel(index - FIRST_GREY);
    return nearestOf16(grey, grey, grey);
  }
  const cube = index - FIRST_OF_CUBE;
  return nearestOf16(cubeLevel(Math.floor(cube / 36)), cubeLevel(Math.floor(cube / 6) % 6), cubeLevel(cube % 6));
}
