import type { Size } from "../../layout/rect.ts";
import type { Body } from "./frame.ts";
import type { Ink } from "./ink.ts";
import type { Line } from "./line.ts";

/** Lines to read, which scroll when there are too many. */
export class Prose implements Body {
  private top = 0;
  private rows = 1;

  constructor(private readonly write: (ink: Ink, columns: number) => Line[]) {}

  move(rows: number): void {
    this.top = Math.max(0, this.top + rows);
  }

  press(name: string): boolean {
    if (name === "Down" || name === "Up") this.move(name === "Down" ? 1 : -1);
    else if (name === "PageDown" || name === "PageUp") this.move(name === "PageDown" ? this.rows : -this.rows);
    else return false;
    return true;
  }

  draw(ink: Ink, { columns, rows }: Size): Line[] {
    const lines = this.write(ink, columns);
    this.rows = rows;
    this.top = Math.max(0, Math.min(this.top, lines.length - rows));
    const shown = lines.slice(this.top, this.top + rows);
    if (rows > 2 && this.top + rows < lines.length) shown[rows - 1] = [ink.text("↓ more", "faint")];
    return shown;
  }
}
