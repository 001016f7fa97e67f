import { expect } from "bun:test";
import type { TerminalCallbacks } from "../../src/vt/callbacks.ts";
import { checkIntegrity, TestTerminal } from "./harness.ts";

/** Its cells are 10 by 12 pixels, so a row is two bands of Sixel. */
export function imageTerminal(columns = 10, rows = 6, callbacks: Partial<TerminalCallbacks> = {}, historyLimit = 100) {
  return new TestTerminal(columns, rows, historyLimit, { cellPixels: () => ({ width: 10, height: 12 }), ...callbacks });
}

export function placed(terminal: TestTerminal) {
  return terminal.images.between(terminal.firstRow, terminal.screenTop + terminal.rows);
}

/** The row from the top of the screen, column, rows and columns of each. */
export function boxes(terminal: TestTerminal) {
  return placed(terminal).map(({ row, column, rows, columns }) => [row - terminal.screenTop, column, rows, columns]);
}

export function pixel(terminal: TestTerminal, x = 0, y = 0) {
  const { rgba, width } = placed(terminal).at(-1)!.picture;
  return [...rgba.subarray((y * width + x) * 4, (y * width + x + 1) * 4)];
}

/** Throws if an image breaks a promise that drawing relies on, or a snapshot does not bring it back. */
export function checkImages(terminal: TestTerminal) {
  checkIntegrity(terminal);
  for (const { picture, source, left = 0, top = 0, width, height, columns, rows } of placed(terminal)) {
    expect(picture.rgba.length).toBe(picture.width * picture.height * 4);
    expect(Math.min(source.x, source.y, left, top, source.width - 1, source.height - 1)).toBeGreaterThanOrEqual(0);
    expect(
      Math.min(picture.width - source.x - source.width, picture.height - source.y - source.height),
    ).toBeGreaterThan(-1);
    expect(Math.min(width, height)).toBeGreaterThan(0);
    expect(Math.max(left + width - columns, top + height - rows)).toBeLessThan(1e-6);
  }
  expect(boxes(TestTerminal.from(terminal.snapshot()))).toEqual(boxes(terminal));
}

/** Sequences that move and erase what is on a screen. */
export const EDITS = [
  ...["\n", "\r\n\n\n", "text", "漢字", "\x1bM", "\x1bc"],
  ..."H 3;4H 6;9H 2;4r 1;3r r ?69h 2;6s 2S 2T L M K 1J 2J 3J 3X 2P ?1049h ?1049l ?47h ?80h ?80l 99b"
    .split(" ")
    .map((sequence) => `\x1b[${sequence}`),
];
