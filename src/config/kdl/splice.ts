import { type KdlNode, type KdlValue, textAt, valuesOf } from "./nodes.ts";

const INDENT = "    ";

/** A node's own text ends here, before any `;` or comment. */
function endOf(node: KdlNode): number {
  if (node.blockAt) return node.at.source.text.indexOf("}", node.blockAt.end) + 1;
  return valuesOf(node).at(-1)?.at.end ?? node.at.offset + /^[^\s;}]*/.exec(textAt(node.at))![0].length;
}

export function nodeText(node: KdlNode): string {
  return node.at.source.text.slice(node.at.offset, endOf(node));
}

export function blockLines(head: string, lines: readonly string[]): string[] {
  return [`${head} {`, ...lines.map((line) => INDENT + line), "}"];
}

/** Gathers changes to the nodes of a text, and leaves every other character as it is. No two may overlap. */
export class Splicer {
  private readonly splices: { from: number; to: number; text: string }[] = [];

  constructor(private readonly text: string) {}

  replace(node: KdlNode, text: string): void {
    this.splices.push({ from: node.at.offset, to: endOf(node), text });
  }

  /** Its line goes too, if nothing else is on it. */
  remove(node: KdlNode): void {
    const from = node.at.offset;
    const [after, lineEnd] = /^[ \t]*;?[ \t]*(\n)?/.exec(this.text.slice(endOf(node)))!;
    const to = endOf(node) + after.length;
    if (lineEnd && this.startsLine(from)) this.splices.push({ from: this.lineStart(from), to, text: "" });
    else this.splices.push({ from, to: lineEnd ? to - 1 : to, text: "" });
  }

  removeValue({ at }: KdlValue): void {
    this.splices.push({ from: at.offset - (this.text[at.offset - 1] === " " ? 1 : 0), to: at.end, text: "" });
  }

  /** Adds lines at the end of a node's block, or of the text. */
  append(parent: KdlNode | undefined, lines: readonly string[]): void {
    if (lines.length === 0) return;
    const { text } = this;
    const insert = (at: number, added: string): void => void this.splices.push({ from: at, to: at, text: added });
    const indented = (indent: string): string => lines.map((line) => `${indent}${line}\n`).join("");
    if (!parent) {
      insert(text.length, (text === "" || text.endsWith("\n") ? "" : "\n") + indented(""));
      return;
    }
    const outer = this.indentAt(parent.at.offset);
    const first = parent.children?.[0]?.at.offset;
    const body = indented(first !== undefined && this.startsLine(first) ? this.indentAt(first) : outer + INDENT);
    const brace = endOf(parent) - 1;
    if (!parent.blockAt) insert(endOf(parent), ` {\n${body}${outer}}`);
    else if (this.startsLine(brace)) insert(this.lineStart(brace), body);
    else insert(brace, `\n${body}${outer}`);
  }

  result(): string {
    let [text, at] = ["", 0];
    for (const splice of this.splices.toSorted((one, other) => one.from - other.from)) {
      text += this.text.slice(at, splice.from) + splice.text;
      at = splice.to;
    }
    return text + this.text.slice(at);
  }

  private lineStart(offset: number): number {
    return this.text.lastIndexOf("\n", offset - 1) + 1;
  }

  private indentAt(offset: number): string {
    return /^[ \t]*/.exec(this.text.slice(this.lineStart(offset), offset))![0];
  }

  private startsLine(offset: number): boolean {
    return this.lineStart(offset) + this.indentAt(offset).length === offset;
  }
}
