// Gives girih and the real tmux 3.6a the same random commands, and compares all that they answer.
// `GIRIH_TEST_SEEDS=100-199` runs other seeds than the usual ones.

import { expect, test } from "bun:test";
import { needsRealTmux, REAL_TMUX } from "../../support/needs.ts";
import { createTmux } from "../../support/tmux.ts";
import { type Place, randomCommand } from "./commands.ts";
import { Dice } from "./dice.ts";
import { randomFormat, VALUES } from "./formats.ts";

const [FIRST_SEED, LAST_SEED = FIRST_SEED] = (process.env.GIRIH_TEST_SEEDS ?? "1-4").split("-").map(Number);
const SEEDS = Array.from({ length: LAST_SEED - FIRST_SEED + 1 }, (_, index) => FIRST_SEED + index);
const STEPS = 60;
const FORMATS = 300;
/** tmux takes a command line of about 16 KB. */
const FORMATS_PER_CALL = 10;

// Panes print nothing and keep their names, so nothing depends on timing.
const CONFIG = `
set -s exit-empty off
set -g default-command "exec sleep 600"
set -g automatic-rename off
${Object.entries(VALUES)
  .map(([name, value]) => `set -g ${name} '${value.replaceAll("'", `'"'"'`)}'`)
  .join("\n")}
`;

const PLACE = "session_name session_id window_index window_name window_id pane_index pane_id window_layout";
const STATE = `${PLACE} session_group session_stack window_raw_flags window_visible_layout window_width window_height
  pane_active pane_last pane_marked pane_left pane_top pane_width pane_height pane_title pane_input_off`;
const STATE_FORMAT = STATE.replace(/(\w+)\s*/g, "#{$1}|");
const DUMP = ["list-buffers", ";", "list-panes", "-a", "-F", STATE_FORMAT];

function placesIn(dump: string): Place[] {
  return dump.split("\n").flatMap((line) => {
    const [sessionName, sessionId, windowIndex, windowName, windowId, paneIndex, paneId, layout] = line.split("|");
    return layout ? [{ sessionName, sessionId, windowIndex, windowName, windowId, paneIndex, paneId, layout }] : [];
  });
}

function quoted(words: readonly string[]): string {
  return words.map((word) => (/^[\w%@:.=+-]+$/.test(word) ? word : `'${word}'`)).join(" ");
}

async function startBoth() {
  const tmux = createTmux();
  const config = tmux.home.write("test.conf", CONFIG);
  const history: string[] = [];
  /** Runs a command line on both, and gives the output. */
  const agree = async (args: readonly string[]): Promise<string> => {
    const [ours, real] = await Promise.all([
      tmux.run(["-L", "ours", "-f", config, ...args]),
      tmux.run(["-L", "real", "-f", config, ...args], { program: REAL_TMUX }),
    ]);
    if (args !== DUMP) history.push(quoted(args));
    expect(
      ours,
      `The last of these gave ${args === DUMP ? "another state" : "another answer"}:\n${history.join("\n")}`,
    ).toEqual(real);
    return real.stdout;
  };
  await agree(["start-server"]);
  return { agree, history, [Symbol.asyncDispose]: tmux[Symbol.asyncDispose] };
}

const compared = test.if(needsRealTmux());

compared.each(SEEDS)("random commands do what they do in tmux 3.6a, with seed %d", async (seed) => {
  await using both = await startBoth();
  const dice = new Dice(seed);
  let places: Place[] = [];
  for (let step = 0; step < STEPS; step++) {
    await both.agree(randomCommand(dice, places));
    places = placesIn(await both.agree(DUMP));
  }
});

compared.each(SEEDS)("random formats expand as they do in tmux 3.6a, with seed %d", async (seed) => {
  await using both = await startBoth();
  await both.agree(
    "new -d -s work ; new -d -s main -n one ; splitw -h ; splitw -b ; neww -d -n two ; setb text".split(" "),
  );
  const dice = new Dice(seed);
  for (let done = 0; done < FORMATS; done += FORMATS_PER_CALL) {
    const formats = dice.several(FORMATS_PER_CALL, FORMATS_PER_CALL, () => randomFormat(dice));
    both.history.length = 1;
    // Each is printed before its result, so that a difference names its format.
    const commands = formats.flatMap((format) => ["-lp", "-p"].map((flags) => ["display", flags, "--", format, ";"]));
    await both.agree(commands.flat());
  }
});
