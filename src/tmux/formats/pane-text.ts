// A title, a directory's name and the like come from programs, so they are never expanded as a format or read by a
// shell. On their way to either, they are set aside, and a placeholder goes in their stead.

/** Noncharacters, which no real text has. */
const PLACEHOLDER = /\ufdd0(\d+)\ufdd1/g;
const SHELL_TOKEN = /\ufdd0(\d+)\ufdd1|\\[^\ufdd0]|\$\(|['"`()]/g;
/** What no format, strftime or shell acts on. */
const INERT = /^[\w\p{L}\p{N}./@+=-]*$/u;
/** A pane's text in an option's value or a command's word. The second opening marker says that `q` has quoted it. */
const MARKED = /([\ufdd2\ufdd3])([^\ufdd2-\ufdd4]*)\ufdd4/g;

/** Puts markers around a pane's text, so that it is set aside when a later format meets it. */
export function markPaneText(text: string, isQuoted = false): string {
  if (INERT.test(text)) return text;
  return `${isQuoted ? "\ufdd3" : "\ufdd2"}${text.replace(/[\ufdd0-\ufdd4]/g, "\ufffd")}\ufdd4`;
}

export function hasMarkers(text: string): boolean {
  return text.includes("\ufdd4");
}

export function withoutMarkers(text: string): string {
  return hasMarkers(text) ? text.replace(MARKED, "$2") : text;
}

export class PaneTexts {
  private readonly texts: string[] = [];

  /** The places in `texts` of those that the format has quoted with `q`. */
  private readonly quoted = new Set<number>();

  setAside(text: string, isQuoted = false): string {
    if (INERT.test(text)) return text;
    if (isQuoted) this.quoted.add(this.texts.length);
    return `\ufdd0${this.texts.push(text) - 1}\ufdd1`;
  }

  setAsideMarked(text: string): string {
    if (!hasMarkers(text)) return text;
    return text.replace(MARKED, (_, opening: string, inner: string) => this.setAside(inner, opening === "\ufdd3"));
  }

  /** Like `restore`, for a value that outlives this expansion. */
  restoreMarked(text: string): string {
    return text.replace(PLACEHOLDER, (whole, index: string) =>
      markPaneText(this.texts[Number(index)] ?? whole, this.quoted.has(Number(index))),
    );
  }

  restore(text: string): string {
    if (this.texts.length === 0) return text;
    return text.replace(PLACEHOLDER, (whole, index: string) => this.texts[Number(index)] ?? whole);
  }

  /**
   * Gives `sh` each text as a variable. The quoting around a placeholder decides how the variable is written. To
   * misjudge that would give the wrong text, and still run none of it.
   */
  intoShell(command: string): string {
    if (this.texts.length === 0) return command;
    const assignments: string[] = [];
    const open: string[] = [];
    const reference = (index: string): string | undefined => {
      const given = this.texts[Number(index)];
      if (given === undefined) return undefined;
      // Outside quotes, this shell would have taken off what `q` has put on.
      const isBare = open.at(-1) !== "'" && open.at(-1) !== '"';
      const text = isBare && this.quoted.has(Number(index)) ? given.replace(/\\(.)/gs, "$1") : given;
      const name = `girih_text_${assignments.length}`;
      assignments.push(`${name}='${text.replaceAll("'", "'\\''")}'; `);
      return { "'": `'"$${name}"'`, '"': `\${${name}}` }[open.at(-1) ?? ""] ?? `"$${name}"`;
    };
    const body = command.replace(SHELL_TOKEN, (token, index: string | undefined) => {
      if (index !== undefined) return reference(index) ?? token;
      const inside = open.at(-1);
      if (inside === "'" ? token.endsWith("'") : token === inside) open.pop();
      else if (inside === "'" || token.startsWith("\\") || token === ")") return token;
      else if (token === "$(" || token === "`" || inside !== '"') open.push(token.endsWith("(") ? ")" : token);
      return token;
    });
    return assignments.join("") + body;
  }
}
