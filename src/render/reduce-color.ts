import { ansiColor, COLOR_KIND_MASK, type Color, INDEXED_COLOR, indexedColor, RGB_COLOR } from "../vt/color.ts";
import type { ColorDepth } from "./abilities.ts";

/** The 256 colours are the 16 ANSI ones, a cube of 6 levels a side, and 24 greys. */
const FIRST_OF_CUBE = 16;
const FIRST_GREY = 232;
const GREYS = 24;

const BLACK = 0;
const WHITE = 7;
const BRIGHT = 8;

/** The closest that a host with fewer colours can come to a colour. */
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

/** Goes by hue: the host's own 16 shades are unknown, and by distance most pastel colours would turn grey. */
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
