// A title, a directory's name and the like come from programs, so they are never expanded as a format or read by a
// shell. On their way to either, they are set aside, and a placeholder goes in their stead.

/** Noncharacters, which no real text has. */
const PLACEHOLDER = /\ufdd0(\d+)\ufdd1/g;
const SHELL_TOKEN = /\ufdd0(\d+)\ufdd1|\\[^\ufdd0]|\$\(|['"`()]/g;
/** What no format, strftime or shell acts on. */
const INERT = /^[\w\p{L}\p{N}./@+=-]*$/u;

export class PaneTexts {
  private readonly texts: string[] = [];

  /** The places in `texts` of those that the format has quoted with `q`. */
  private readonly quoted = new Set<number>();

  setAside(text: string, isQuoted = false): string {
    if (INERT.test(text)) return text;
    if (isQuoted) this.quoted.add(this.texts.length);
    return `\ufdd0${this.texts.push(text) - 1}\ufdd1`;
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
