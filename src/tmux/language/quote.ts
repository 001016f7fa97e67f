const NAMED_ESCAPES: Readonly<Record<string, string>> = {
  "\x07": "a",
  "\b": "b",
  "\t": "t",
  "\n": "n",
  "\v": "v",
  "\f": "f",
  "\r": "r",
  "\\": "\\",
};

/** Shows backslashes, control characters and bytes that are not UTF-8 as escapes. */
export function escapeControls(text: string): string {
  return text.replace(
    /[^ -[\]-~\x80-\udc7f\udd00-\u{10ffff}]/gu,
    (character) => `\\${NAMED_ESCAPES[character] ?? (character.charCodeAt(0) & 0xff).toString(8).padStart(3, "0")}`,
  );
}

/** A word as tmux writes it in `list-keys` and `show-options`. */
export function quoteWord(word: string): string {
  if (word === "") return "''";
  if (/^[#';${}%"~]$/.test(word)) return `\\${word}`;
  const escaped = escapeControls(word);
  const tilde = word.startsWith("~") ? "\\" : "";
  if (/[ #';${}%]/.test(word)) return `"${tilde}${escaped.replace(/"|\$(?=[A-Za-z_{])/g, "\\$&")}"`;
  return word.includes('"') ? `'${escaped}'` : tilde + escaped;
}
