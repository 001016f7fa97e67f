import { describe, expect, test } from "bun:test";
import { BUNDLED_AGENTS } from "../../../src/config/agents/bundled/index.ts";
import { AgentScreen } from "../../../src/session/agents/agent-screen.ts";
import { messageOf } from "../../../src/session/agents/question.ts";
import { DRAWING_ONLY } from "../../../src/vt/inert.ts";
import { Terminal } from "../../../src/vt/terminal.ts";

const CURSOR = "‸";
const RULE = "─".repeat(40);
const HIDDEN = "\x1b[?25l";
const NO_PASTE = "\x1b[?2004l";
const titled = (title: string): string => `\x1b]2;${title}\x07`;

/** The state, then `: MESSAGE` and ` +draft` if there are any. With no `‸`, the cursor is hidden under the last row. */
function read(kind: string, rows: string[], sequences = ""): string {
  const agent = BUNDLED_AGENTS.find((each) => each.kind === kind)!;
  const terminal = new Terminal({ columns: 60, rows: 30, historyLimit: 0, callbacks: DRAWING_ONLY });
  const text = rows.join("\r\n");
  const drawn = text.includes(CURSOR) ? `${text.replace(CURSOR, "\x1b7")}\x1b8` : `${text}\r\n${HIDDEN}`;
  terminal.write(Buffer.from(`\x1b[?2004h${drawn}${sequences}`));
  const screen = new AgentScreen(terminal);
  const rule = agent.rules?.find((each) => screen.matches(agent, each));
  const message = rule && messageOf(rule, () => screen.whole);
  const draft = rule?.state === "idle" && screen.hasDraft(agent);
  return `${rule?.state ?? "unknown"}${message ? `: ${message}` : ""}${draft ? " +draft" : ""}`;
}

interface Screens {
  /** The end of a finished answer, around one of its rows. */
  answer(row: string): string[];
  /** The input box at rest and its footer, with the cursor after the text. */
  box(text: string): string[];
  busy: string[];
  dialog: string[];
  asks?: string;
}

const QUESTION = "Shall I paint the shed?";
const opencodeBox = (text: string, footer: string): string[] => [
  "  ┃",
  `  ┃  ${text}‸`,
  "  ┃  Build",
  "  ╹▀▀▀",
  footer,
];
const OPENCODE: Screens = {
  answer: (row) => [`     ${row}`, ""],
  box: (text) => opencodeBox(text, "      ctrl+p commands"),
  busy: opencodeBox("", "   ■■⬝⬝  esc interrupt   ctrl+p commands"),
  dialog: ["  ┃  △ Permission required", "  ┃", "  ┃  $ make", "  ┃", "  ┃   Allow once   Allow always   Reject"],
  asks: "Permission required $ make",
};

const SCREENS: Record<string, Screens> = {
  claude: {
    answer: (row) => ["● Done.", `  ${row}`, "", "✻ Baked for 3s", ""],
    box: (text) => [RULE, `❯ ${text}‸`, RULE, text ? "" : "  ? for shortcuts"],
    busy: ["● So far", "", RULE, "❯ ‸", RULE, "  esc to interrupt"],
    dialog: [RULE, ` ${QUESTION}`, " ❯ 1. Yes", "   2. No", "", " Esc to cancel"],
  },
  codex: {
    answer: (row) => ["• Done.", `  ${row}`, "", "  Worked for 3s", ""],
    box: (text) => [`› ${text}‸`, "", "  model · ~/shed"],
    busy: ["• Working (2s • esc to interrupt)", "", "› ‸", "", "  model · ~/shed"],
    dialog: [`  ${QUESTION}`, "", "› 1. Yes", "  2. No", "", "  Press enter to confirm"],
  },
  gemini: {
    answer: (row) => ["✦ Done.", `  ${row}`, ""],
    box: (text) => ["▄▄▄▄", ` > ${text}‸`, "▀▀▀▀", " ~/shed"],
    busy: [" ⠙ Thinking... (esc to cancel, 2s)", "▄▄▄▄", " > ‸", "▀▀▀▀", " ~/shed"],
    dialog: ["╭────", `│ ${QUESTION}`, "│ ● 1. Yes", "│   2. No", "╰────"],
  },
  opencode: OPENCODE,
  kilo: OPENCODE,
  pi: {
    answer: (row) => [` ${row}`, "", " Done.", ""],
    box: (text) => [RULE, `${text}‸`, RULE, "~/shed"],
    busy: [" ⠙ Working...", "", RULE, "‸", RULE, "~/shed"],
    dialog: [RULE, ` ${QUESTION}`, "", " → Yes", "   No", RULE, "~/shed"],
  },
  qwen: {
    answer: (row) => ["  ◆ Done.", `    ${row}`, ""],
    box: (text) => [`  ${RULE}`, `  > ${text}‸`, `  ${RULE}`, "  ➜ shed"],
    busy: ["  ⠙ (2s · esc to cancel)", `  ${RULE}`, "  > ‸", `  ${RULE}`, "  ➜ shed"],
    dialog: [`   ${QUESTION}`, "", "   › 1. Yes", "     2. No"],
  },
  copilot: {
    answer: (row) => [" ● Done.", `   ${row}`, ""],
    box: (text) => ["╻▄▄▄", `┃ ${text}‸`, "╹▀▀▀", " Interactive · Manual Approval"],
    busy: ["╻▄▄▄", "┃ ‸", "╹▀▀▀", " ◎ Working"],
    dialog: ["╭────", `│ ${QUESTION}`, "│ ❯ 1. Yes", "│   2. No", "╰────"],
  },
  crush: {
    answer: (row) => [`   ${row}`, ""],
    box: (text) => [`   > ${text}‸`, " :::", "", " tab focus chat"],
    busy: ["   > ‸", " :::", "", " esc cancel • tab focus chat"],
    dialog: ["  │ Permission Required │", `  ╰${RULE}╯`, "   >", " :::", "", " esc cancel • tab focus chat"],
    asks: "Permission Required",
  },
  cn: {
    answer: (row) => ["● Done.", `  ${row}`, ""],
    box: (text) => ["╭────", `│ ● ${text || "▋Ask anything"}`, "╰────", "  main  ◉ Continue CLI"],
    busy: ["● Go", "", " ⣻⣏⣾  ( 3s • esc to interrupt )", "╭────", "│ ● ▋", "╰────", "  main  ◉ Continue CLI"],
    dialog: ["╭────", `│  ${QUESTION}`, "│  > Continue (tab)", "╰────", "  main  ◉ Continue CLI"],
  },
};

const IMITATIONS = [
  "❯ 1. Yes",
  "› 1. Yes",
  "esc to interrupt",
  "⠙ Thinking...",
  "Press enter to confirm",
  "Allow once",
];

describe.each(Object.entries(SCREENS))("%s", (kind, { answer, box, busy, dialog, asks = QUESTION }) => {
  const before = answer("It is green.");

  test("is idle at its input box, and a draft there is seen", () => {
    expect(read(kind, [...before, ...box("")])).toBe("idle");
    expect(read(kind, [...before, ...box("and then")])).toBe("idle +draft");
  });

  test("is working during a turn", () => {
    expect(read(kind, [...before, ...busy])).toBe("working");
  });

  test("is blocked by a dialog, whose question is the message", () => {
    expect(read(kind, [...before, ...dialog])).toBe(`blocked: ${asks}`);
  });

  test("is not misled by an answer that quotes prompts", () => {
    for (const row of IMITATIONS) expect([row, read(kind, [...answer(row), ...box("")])]).toEqual([row, "idle"]);
  });

  test("is not idle on a screen that it has no rule for, even under its old input box", () => {
    const old = box("").map((row) => row.replace(CURSOR, ""));
    for (const rows of [[], before, ["Settings", "> ‸", "theme  dark"], [...before, ...old, "Password: ‸"]])
      expect(read(kind, rows)).not.toStartWith("idle");
  });
});

test("every agent that can be idle has its screens here", () => {
  const canBeIdle = BUNDLED_AGENTS.filter(({ rules }) => rules?.some(({ state }) => state === "idle"));
  expect(canBeIdle.map(({ kind }) => kind).sort()).toEqual([...Object.keys(SCREENS), "aider"].sort());
});

test.each(["claude", "codex", "gemini", "opencode", "qwen", "copilot", "crush"])(
  "%s is not idle while Enter would choose a completion, or while it takes no paste",
  (kind) => {
    const { answer, box } = SCREENS[kind]!;
    expect(read(kind, [...answer("Yes."), ...box("see @sr")])).toStartWith("blocked");
    expect(read(kind, [...answer("Yes."), ...box("")], NO_PASTE)).not.toStartWith("idle");
  },
);

test("Claude Code with a draft is working until its transcript ends a turn", () => {
  expect(read("claude", ["● So far", "", ...SCREENS.claude!.box("and then")])).toBe("working");
});

test("Codex's title spins for a turn only once there is a prompt", () => {
  const banner = ["  >_ OpenAI Codex", "     ~/shed", ""];
  const box = SCREENS.codex!.box("");
  expect(read("codex", [...banner, ...box], titled("⠙ shed"))).toBe("unknown");
  expect(read("codex", [...banner, "› Paint it", "", ...box], titled("⠙ shed"))).toBe("working");
});

test("Cline is working or blocked, and never idle", () => {
  const box = [RULE, "❯ ‸", RULE];
  expect(read("cline", [" ⠋ So far", ...box])).toBe("working");
  expect(read("cline", [" Cline is asking a question", "", ` ${QUESTION}`, "  > Yes"])).toBe(`blocked: ${QUESTION}`);
  expect(read("cline", ["   the middle of a long answer", ...box])).toBe("unknown");
});

test("Gemini CLI is not at work while it resumes a conversation", () => {
  expect(read("gemini", ["⠙ Resuming session...", ...SCREENS.gemini!.box("")])).toBe("unknown");
});

test("Claude Code is idle with a first draft in a narrow pane, where its name is above its logo", () => {
  const banner = ["           Claude Code v2.1.0", " ▐▛███▛█   Opus", "▝▜██████▀  API", ""];
  expect(read("claude", [...banner, ...SCREENS.claude!.box("hello")])).toBe("idle +draft");
});

test("Qwen Code's question is found when a narrow pane has cut it short", () => {
  const rows = ["   Shall I paint th…  │", "                      │", "   › 1. Yes           █"];
  expect(read("qwen", rows)).toBe("blocked: Shall I paint th…");
});

test("opencode is not idle between the first prompt and its spinner", () => {
  const page = ["  ┃  Paint it", "", ...opencodeBox("", "   tab agents  ctrl+p commands")];
  expect(read("opencode", page)).toBe("unknown");
  expect(read("opencode", ["     ▣  Build", ...page.slice(1)])).toBe("idle");
});

test("aider is idle only with the cursor at its empty prompt", () => {
  expect(read("aider", ["Done.", "ask> ‸"])).toBe("idle");
  expect(read("aider", ["Done.", ">", "‸"])).toBe("unknown");
  expect(read("aider", ["Add it? (Y)es/(N)o [Yes]: ‸"])).toBe("blocked: Add it?");
});

test("gemini is read after the focus has left, when its cursor is under the footer", () => {
  const box = (text: string) => ["▄▄▄▄", ` > ${text}`, "▀▀▀▀", " workspace (/directory)", " ~/project"];
  const empty = box("  Type your message or @path/to/file");
  expect(read("gemini", ["✦ Painted.", "", ...empty])).toBe("idle");
  expect(read("gemini", ["✦ Painted.", "", ...box("and the door")])).toBe("idle +draft");
  expect(read("gemini", ["✦ Painting.", " ⠋ Thinking (esc to cancel, 2s)", ...empty])).toBe("working");
  expect(read("gemini", ["▄▄▄▄", " > a prompt that has been sent", "▀▀▀▀"])).toBe("unknown");
});
