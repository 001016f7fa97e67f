import { graphemes } from "../../base/graphemes.ts";
import { LineEditor } from "../../session/focus/text-field.ts";
import { textWidth } from "../../vt/width.ts";
import type { Ink } from "./ink.ts";
import { clip, type Line } from "./line.ts";

/** The label gives way before the text has fewer columns than this. */
const LEAST_TEXT_COLUMNS = 8;

/** A line editor with a label, as a manager draws it. */
export class TextField extends LineEditor {
  constructor(
    public label: string,
    /** Shown while it is empty. */
    public placeholder = "",
  ) {
    super();
  }

  /** Its line, scrolled so that the caret is in sight, and the caret's column. */
  draw(ink: Ink, columns: number): { line: Line; caret: number } {
    const wholeLabel = ink.text(`${this.label} `, "title");
    const label = wholeLabel.width + LEAST_TEXT_COLUMNS <= columns ? wholeLabel : ink.text("");
    let [start, caret] = [this.caret, label.width];
    for (const { segment, index } of graphemes(this.text.slice(0, this.caret)).reverse()) {
      if (caret + textWidth(segment) >= columns) break;
      caret += textWidth(segment);
      start = index;
    }
    const text = this.text === "" ? ink.text(this.placeholder, "faint") : ink.text(this.text.slice(start));
    return { line: clip([label, text], columns), caret };
  }
}
