import { failed } from "../../base/errors.ts";
import { markChanged } from "../../session/changes.ts";
import { terminalScreen } from "../../session/focus/typing.ts";
import { closePane } from "../../session/panes/panes.ts";
import { restartPane } from "../../session/panes/programs.ts";
import { type Call, defineCommand } from "../command.ts";
import { expand } from "../formats/expand.ts";
import { leaveAllModes } from "../keys/copy/mode.ts";
import type { Target, TmuxPane } from "../model.ts";
import { spawningFor, specOf, started } from "../tree/spawn.ts";
import { sync } from "../tree/sync.ts";
import { spawnOf } from "./spawning.ts";

const FLAGS = "c:e:kt:";
const usageFor = (kind: string): string =>
  `[-k] [-c start-directory] [-e environment] [-t target-${kind}] [shell-command [argument ...]]`;

function respawn(call: Call<Target>, pane: TmuxPane): Promise<void> {
  const { server, flags, operands, target } = call;
  const { session, window } = target;
  const spec = specOf(server, spawnOf(call, target));
  const cwd = flags.has("c") ? spec.cwd : pane.pane.cwd;
  if (operands.length > 0) pane.startCommand = [...operands];
  const program = operands.length > 0 ? spec.program : pane.pane.program;
  Object.assign(pane.pane, { cwd, env: spec.env, lastCwd: undefined });
  if (operands.length > 0) pane.pane.conversation = undefined;
  leaveAllModes(server, pane);
  markChanged(window.home);
  spawningFor(server, session, () => restartPane(window.home, pane.pane, program));
  delete pane.dead;
  return started(pane);
}

export const respawnPane = defineCommand({
  name: "respawn-pane",
  alias: "respawnp",
  summary: "Start a pane's command again, or another in its place.",
  flags: FLAGS,
  operands: [0, Number.POSITIVE_INFINITY],
  usage: usageFor("pane"),
  target: { kind: "pane" },
  run(call): Promise<void> {
    const { session, link, window, pane } = call.target;
    terminalScreen(window.home, pane.pane);
    if (pane.pane.held || call.flags.has("k")) return respawn(call, pane);
    const index = expand(call.server, "#{pane_index}", call.target);
    throw failed(`respawn pane failed: pane ${session.name}:${link.index}.${index} still active`);
  },
});

export const respawnWindow = defineCommand({
  name: "respawn-window",
  alias: "respawnw",
  summary: "Close all of a window's panes but the first, and start that one's command again.",
  flags: FLAGS,
  operands: [0, Number.POSITIVE_INFINITY],
  usage: usageFor("window"),
  target: { kind: "window" },
  run(call): Promise<void> {
    const { session, link, window } = call.target;
    if (!call.flags.has("k") && window.panes.some(({ pane }) => !pane.held))
      throw failed(`respawn window failed: window ${session.name}:${link.index} still active`);
    const [first, ...others] = window.panes;
    terminalScreen(window.home, first!.pane);
    for (const { pane } of others) closePane(window.home, pane);
    markChanged(window.home);
    sync(call.server);
    return respawn(call, first!);
  },
});
