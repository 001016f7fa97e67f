import type { PaneText, TextQuery } from "../../protocol/web.ts";
import type { Page } from "./contract.ts";
import { part } from "./dom.ts";

/** A session that has not been upgraded never answers. */
const ANSWER_LIMIT_MS = 4000;

export type Cell = TextQuery["from"];

/** Asks the session for the text of its panes, and relates the answers to places on the page. */
export class PaneTexts {
  private lastId = 0;
  private queue: Promise<unknown> = Promise.resolve();
  private answer: ((found: PaneText | undefined) => void) | undefined;

  constructor(private readonly page: Page) {
    page.onControl((control) => control.type === "Text" && control.id === this.lastId && this.answer?.(control));
    page.onState(() => this.answer?.(undefined));
  }

  /** Undefined if no answer comes. One question is out at a time, since a slow link keeps only the newest answer. */
  read(unit: TextQuery["unit"], from: Cell, to: Cell = from): Promise<PaneText | undefined> {
    const reading = this.queue.then(() => this.ask({ unit, from, to }));
    this.queue = reading;
    return reading;
  }

  /** The nearest cell. */
  cellAt({ clientX, clientY }: Pick<MouseEvent, "clientX" | "clientY">): Cell {
    const { cols, rows } = this.page.terminal;
    const { left, top, width, height } = this.grid.getBoundingClientRect();
    const index = (share: number, count: number): number => Math.max(0, Math.min(count - 1, Math.floor(share * count)));
    return { x: index((clientX - left) / width, cols), y: index((clientY - top) / height, rows) };
  }

  /** Makes `layer` a box over each run of cells. */
  mark(layer: HTMLElement, cells: PaneText["cells"]): void {
    const { cols, rows } = this.page.terminal;
    const boxes = cells.map(({ x, y, columns }) => {
      const box = part("div", "");
      const [left, top, width, height] = [x / cols, y / rows, columns / cols, 1 / rows].map(
        (share) => `${100 * share}%`,
      );
      Object.assign(box.style, { left, top, width, height });
      return box;
    });
    layer.replaceChildren(...boxes);
    if (boxes.length > 0 && !layer.isConnected) this.grid.append(layer);
  }

  private get grid(): HTMLElement {
    return this.page.slots.screen.querySelector(".xterm-screen")!;
  }

  private async ask(query: TextQuery): Promise<PaneText | undefined> {
    if (this.page.state !== "connected") return undefined;
    const { promise, resolve } = Promise.withResolvers<PaneText | undefined>();
    this.answer = resolve;
    const limit = setTimeout(() => resolve(undefined), ANSWER_LIMIT_MS);
    this.page.sendControl({ type: "ReadText", id: ++this.lastId, ...query });
    return promise.finally(() => clearTimeout(limit));
  }
}

export function isSameCell(one: Cell, other: Cell | undefined): boolean {
  return one.x === other?.x && one.y === other.y;
}

/** Runs `job` again after each call, but never twice at once. The promise is of a run that began after the call. */
export function coalesced(job: () => Promise<void>): () => Promise<void> {
  let last = Promise.resolve();
  let isWaiting = false;
  const run = (): Promise<void> => {
    isWaiting = false;
    return job();
  };
  return () => {
    if (!isWaiting) last = last.then(run);
    isWaiting = true;
    return last;
  };
}
