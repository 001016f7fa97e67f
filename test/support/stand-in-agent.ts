// A scripted coding agent for tests, with its declaration: `startHeadless({ files: STAND_IN_FILES })`, and then run
// `standInPath(home)` in a pane.
//
// Flags: --trust opens with a dialog, --hang never gets ready, --exit N fails at once, --inline keeps to the main
// screen, --resume ID goes on with a conversation, --lag MS stalls over each paste, and --paste-guard MS takes an Enter
// that soon after a paste for a line break. Other words are its first prompt.
//
// A word in the prompt chooses the turn: HOLD works until Ctrl g or Esc, ASK stops at a dialog (y, n or Enter), LONG
// answers with 150 lines, QUICK is never seen working, FAIL gives no answer, and QUIT exits with status 3. Pasting
// POPUP opens a dialog, and a draft with DEAF ignores Enter. An answer ends with `FINISHED prompts=N`.
//
// `/new` starts another conversation, and `/open ID` goes to one after a dialog.
// A prompt with LOST leaves the box and begins no turn.
// Under ~/.standin it writes conversations/ID.jsonl, running/PID.json with its conversation's id, and log.jsonl.

import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Home } from "./home.ts";

const PROGRAM = "bin/standin";
const LOG = ".standin/log.jsonl";

const DECLARATION = String.raw`
agent "standin" {
    rule state="blocked" screen=r"^\(y/n, Enter for yes\)$" lines=1
    rule state="working" screen="^standin is working$" lines=1
    rule state="idle" screen="^standin is ready$" lines=1
    draft screen=r"^>> \S" lines=2
    resume {
        args "--resume" "{id}"
        record file="~/.standin/running/{pid}.json" id="id"
        transcripts files="~/.standin/conversations/{id}.jsonl" role="role" text="text" time="time"
    }
    turns prompt="role=user" reply="role=assistant" text="text" time="time"
}
`;

/** It runs on Node, as most real agents do, and so has to be known by its script's name. */
const built = await Bun.build({
  entrypoints: [join(import.meta.dir, "stand-in-program.ts")],
  target: "node",
  format: "cjs",
});

export const STAND_IN_FILES: Readonly<Record<string, string>> = {
  [PROGRAM]: `#!${Bun.which("node")}\n${await built.outputs[0]!.text()}`,
  ".config/girih/agents.kdl": DECLARATION,
};

export function standInPath(home: Home): string {
  return join(home.path, PROGRAM);
}

/** The variables with which a command finds `standin` by its name. */
export function standInEnv(home: Home): { PATH: string } {
  return { PATH: `${join(home.path, "bin")}:${home.env.PATH}` };
}

/** `id` is the conversation's. An entry is a start with its arguments, a prompt, or the key that answered a dialog. */
export type StandInEntry = { id: string; started?: string[]; prompt?: string; answer?: string };

/** What all the stand-ins of a home have been given, in order. */
export function standInLog(home: Home): StandInEntry[] {
  const lines = existsSync(join(home.path, LOG)) ? home.read(LOG).split("\n").slice(0, -1) : [];
  return lines.map((line) => JSON.parse(line));
}
