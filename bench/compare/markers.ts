// A clock stops when a marker reaches the terminal. A renderer may break up a word, or leave out the letters of it that
// are on the screen already, but it has to send a character that it has never sent. So a marker is one such character:
// a Canadian syllabic, which is one cell wide and in no workload or bar.

const PROMPTS = 0x1401;
const ANSWERS = 0x1480;
const ANSWER_COUNT = 400;

/** The shell's prompt after that many commands. */
export function promptMarker(index: number): string {
  return String.fromCodePoint(PROMPTS + index);
}

/** What the probe shows after that many keys or resizes. */
export function answerMarker(index: number): string {
  return String.fromCodePoint(ANSWERS + (index % ANSWER_COUNT));
}

/** A shell command that sets the prompt, spelled in octal so that its own echo does not show the marker. */
export function promptSetting(marker: string): string {
  const octal = [...Buffer.from(marker)].map((byte) => `\\${byte.toString(8)}`).join("");
  return `PS1="$(printf '${octal}') "`;
}
