// A scripted coding agent, run in a pane as `standin`. stand-in-agent.ts installs it and says what it does.

import { appendFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    trust: { type: "boolean" },
    hang: { type: "boolean" },
    exit: { type: "string" },
    inline: { type: "boolean" },
    resume: { type: "string" },
    lag: { type: "string", default: "0" },
    "paste-guard": { type: "string", default: "0" },
  },
});

const FOLDER = join(process.env.HOME!, ".standin");
const [PASTE_START, PASTE_END] = ["\x1b[200~", "\x1b[201~"];
const LONG_LINES = 150;
const TURN_MS = 150;

let id = flags.resume ?? crypto.randomUUID();
const transcript = (): string => join(FOLDER, "conversations", `${id}.jsonl`);
const shown: string[] = [];
let state: "starting" | "idle" | "working" | "dialog" = "starting";
let question = "";
let afterDialog: (isYes: boolean) => void = () => {};
let draft = "";
let prompts = 0;
let pastedAt = 0;
let unread = "";
let drawnRows = 0;

function log(entry: object): void {
  appendFileSync(join(FOLDER, "log.jsonl"), `${JSON.stringify({ id, ...entry })}\n`);
}

function record(role: string, text: string): void {
  appendFileSync(transcript(), `${JSON.stringify({ role, text, time: Date.now() })}\n`);
}

function openConversation(wanted: string): void {
  id = wanted;
  appendFileSync(transcript(), "");
  writeFileSync(join(FOLDER, "running", `${process.pid}.json`), JSON.stringify({ id }));
  prompts = readFileSync(transcript(), "utf8").split('{"role":"user"').length - 1;
  shown.length = 0;
}

/** The conversation is printed under the one that is left. */
function switchTo(wanted: string): void {
  const before = [...shown];
  openConversation(wanted);
  const entries = readFileSync(transcript(), "utf8").split("\n").slice(0, -1);
  shown.push(...before, ...entries.flatMap((line) => JSON.parse(line).text.split("\n")));
  rest();
}

function abridged(text: string): string {
  return text.length > 30 || text.includes("\n") ? `[${text.length} characters]` : text;
}

function footer(): string[] {
  if (state === "starting") return ["Starting"];
  if (state === "dialog") return [question, "(y/n, Enter for yes)"];
  return ["----------", `>> ${abridged(draft)}`, state === "idle" ? "standin is ready" : "standin is working"];
}

function draw(): void {
  const lines = footer();
  const body = flags.inline ? shown.splice(0) : shown.slice(lines.length - process.stdout.rows);
  const clear = flags.inline ? `\r${drawnRows > 1 ? `\x1b[${drawnRows - 1}A` : ""}\x1b[J` : "\x1b[H\x1b[2J";
  drawnRows = lines.length;
  process.stdout.write(`\x1b[?2026h${clear}${[...body, ...lines].join("\r\n")}\x1b[?2026l`);
}

function ask(text: string, then: (isYes: boolean) => void): void {
  [state, question, afterDialog] = ["dialog", text, then];
}

function rest(): void {
  state = "idle";
}

function finish(lines: readonly string[] = ["Hello."]): void {
  const answer = [...lines, `FINISHED prompts=${prompts}`];
  record("assistant", answer.join("\n"));
  shown.push(...answer);
  state = "idle";
}

function takePrompt(text: string): void {
  prompts++;
  log({ prompt: text });
  record("user", text);
  shown.push(`you: ${abridged(text)}`);
  state = "working";
  if (text.includes("QUICK")) finish();
  else if (text.includes("QUIT")) process.exit(3);
  else if (!text.includes("HOLD")) setTimeout(() => endTurn(text), TURN_MS);
}

function endTurn(text: string): void {
  if (text.includes("ASK")) ask("May I run the command?", (isYes) => finish([isYes ? "Approved." : "Denied."]));
  else if (text.includes("LONG")) finish(Array.from({ length: LONG_LINES }, (_, index) => `long line ${index + 1}`));
  else if (text.includes("FAIL")) state = "idle";
  else finish();
  draw();
}

function press(key: string): void {
  if (key === "\x03") process.exit(130);
  if (state === "dialog") {
    if (!"yn\r".includes(key)) return;
    log({ answer: key });
    afterDialog(key !== "n");
  } else if (state === "working" && key === "\x07") finish();
  else if (state === "working" && key === "\x1b") state = "idle";
  else if (key === "\x15") draft = "";
  else if (key !== "\r") draft += key < " " ? "" : key;
  else if (performance.now() - pastedAt < Number(flags["paste-guard"])) draft += "\n";
  else if (state === "idle" && draft !== "" && !draft.includes("DEAF")) {
    const text = draft;
    draft = "";
    if (text === "/new") openConversation(crypto.randomUUID());
    else if (text.startsWith("/open ")) ask("Open it?", () => switchTo(text.slice("/open ".length)));
    else if (!text.includes("LOST")) takePrompt(text);
  }
}

function paste(text: string): void {
  // It does not read or draw meanwhile, like a program that has lost the processor.
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, Number(flags.lag));
  pastedAt = performance.now();
  if (state === "dialog") return;
  draft += text;
  if (text.includes("POPUP")) ask("An update is ready. Install it?", rest);
}

function read(chunk: string): void {
  unread += chunk;
  while (unread !== "") {
    if (unread.startsWith(PASTE_START)) {
      const end = unread.indexOf(PASTE_END);
      if (end < 0) return;
      paste(unread.slice(PASTE_START.length, end));
      unread = unread.slice(end + PASTE_END.length);
    } else {
      press(unread[0]!);
      unread = unread.slice(1);
    }
  }
  draw();
}

function begin(): void {
  state = "idle";
  if (positionals.length > 0) takePrompt(positionals.join(" "));
}

mkdirSync(join(FOLDER, "conversations"), { recursive: true });
mkdirSync(join(FOLDER, "running"), { recursive: true });
if (flags.exit !== undefined || (flags.resume !== undefined && !existsSync(transcript()))) {
  console.error(flags.resume === undefined ? "standin cannot start." : `There is no conversation ${id}.`);
  process.exit(Number(flags.exit ?? 1));
}
openConversation(id);
log({ started: process.argv.slice(2) });
process.stdin.setRawMode(true).setEncoding("utf8").on("data", read);
process.stdout.on("resize", draw);
process.stdout.write(`${flags.inline ? "" : "\x1b[?1049h"}\x1b[?2004h`);
if (flags.trust) ask("Do you trust this folder?", (isYes) => (isYes ? begin() : process.exit(1)));
else if (!flags.hang) begin();
draw();
