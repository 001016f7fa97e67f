import { truncateToWidth } from "../../vt/width.ts";
import { plainText } from "./page.ts";

/** Breaks at spaces where it can. The last row holds all that is left. */
export function wrap(text: string, columns: number, rows: number): string[] {
  const lines: string[] = [];
  let rest = plainText(text.replace(/\s+/g, " ")).text;
  while (lines.length < rows - 1) {
    const head = truncateToWidth(rest, columns);
    if (head === rest || head === "") break;
    const space = rest.lastIndexOf(" ", head.length);
    const end = space > 0 ? space : head.length;
    lines.push(rest.slice(0, end));
    rest = rest.slice(end).trimStart();
  }
  return [...lines, rest];
}
