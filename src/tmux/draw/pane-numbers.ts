import { keyText } from "../../input/key.ts";
import type { Rect } from "../../layout/rect.ts";
import { arrangeFor } from "../../session/mobile/view.ts";
import type { TmuxClient, TmuxPane, TmuxServer } from "../model.ts";
import { option } from "../options/read.ts";
import { blankCells, cellsOf } from "../styles/cells.ts";
import { parseColour } from "../styles/colour.ts";
import { PLAIN } from "../styles/style.ts";
import { DIGIT_COLUMNS, DIGIT_ROWS, digitRuns } from "./digits.ts";
import { closeOverlay, openOverlay, type Painting, paintingOf } from "./overlay.ts";

/** Letters choose the panes from 10 on. */
const KEYS = "0123456789abcdefghijklmnopqrstuvwxyz";

function drawNumber({ x, y, columns, rows }: Rect, index: number, colour: number): Painting[] {
  const [number, letter] = [String(index), index > 9 ? (KEYS[index] ?? "") : ""];
  const write = (left: number, top: number, text: string): Painting =>
    paintingOf(x + left, y + top, [cellsOf(text, { ...PLAIN, foreground: colour })]);
  if (columns < number.length * DIGIT_COLUMNS || rows < DIGIT_ROWS) {
    const text = letter && columns > number.length + 1 ? `${number} ${letter}` : number;
    return columns < text.length ? [] : [write((columns >> 1) - (text.length >> 1), rows >> 1, text)];
  }
  const [left, top] = [(columns >> 1) - (number.length * DIGIT_COLUMNS) / 2, (rows >> 1) - 2];
  const filled = { ...PLAIN, background: colour };
  const paintings = [...digitRuns(number)].map((run) =>
    paintingOf(x + left + run.x, y + top + run.y, [blankCells(run.columns, filled)]),
  );
  const size = `${columns}x${rows}`;
  if (rows <= DIGIT_ROWS + 1) return paintings;
  if (columns >= size.length) paintings.push(write(columns - size.length, 0, size));
  if (letter) paintings.push(write(left + number.length * DIGIT_COLUMNS - 2, top + DIGIT_ROWS, letter));
  return paintings;
}

function drawNumbers(server: TmuxServer, { session, viewer }: TmuxClient): Painting[] {
  if (!session || !viewer) return [];
  const { window } = session.current;
  const { slots } = arrangeFor(viewer.home, viewer.client);
  const base = option(server, "pane-base-index", window);
  return window.panes.flatMap((pane, place) => {
    const slot = slots.get(pane.pane.id);
    const colour = option(
      server,
      pane === window.active ? "display-panes-active-colour" : "display-panes-colour",
      session,
    );
    return slot?.shown ? drawNumber(slot.inner, base + place, parseColour(colour) ?? 0) : [];
  });
}

export interface NumbersRequest {
  /** In milliseconds. With 0 they stay until a key is pressed. */
  delay: number;
  ignoresKeys: boolean;
  /** Called once. */
  chosen(pane: TmuxPane | undefined): void;
}

/** A key that is no pane's closes them, and then does what it would have done. */
export function showPaneNumbers(
  server: TmuxServer,
  client: TmuxClient,
  { delay, ignoresKeys, chosen }: NumbersRequest,
): void {
  const timer = server.host.loop.timer(() => closeOverlay(client, "box"));
  let choice: TmuxPane | undefined;
  openOverlay(client, "box", {
    draw: () => drawNumbers(server, client),
    take(event): boolean {
      if (ignoresKeys && delay > 0) return true;
      if (
        event.type === "key" ? event.key.action === "release" : event.type === "mouse" && event.mouse.action !== "press"
      )
        return true;
      const index = event.type === "key" && !ignoresKeys ? KEYS.indexOf(keyText(event.key) ?? " ") : -1;
      const window = client.session?.current.window;
      if (index >= 0) choice = window?.panes[index - option(server, "pane-base-index", window)];
      closeOverlay(client, "box");
      return index >= 0;
    },
    closed(): void {
      timer.cancel();
      chosen(choice);
    },
  });
  if (delay > 0) timer.setIn(delay);
}
