// `agent status`, `install` and `uninstall` as tools. They need no session, and run in this process.

import type { Args } from "../actions/core/arg.ts";
import type { ArgRecord } from "../actions/core/define.ts";
import { CHANGE_ARGS, STATUS_ARGS } from "../actions/core/setup-args.ts";
import type { Direction } from "../config/agents/install/files.ts";
import type { Json } from "../protocol/action-call.ts";
import type { ConfigPlace } from "../protocol/messages.ts";
import { type ActionTool, READS } from "./tools.ts";

export interface LocalTool extends Pick<ActionTool, "name" | "description" | "annotations" | "resultKey"> {
  args: Args;
  run(values: ArgRecord): Promise<Json>;
}

const loadInstaller = (): Promise<typeof import("../config/agents/install/installer.ts")> =>
  import("../config/agents/install/installer.ts");

function changeTool(direction: Direction, what: string, findPlace: () => ConfigPlace): LocalTool {
  return {
    name: `${direction}_agents`,
    description: `${what} It edits the user's settings files, so without yes it only returns the changes. Give yes once the user has seen them and agreed.`,
    annotations: { readOnlyHint: false, destructiveHint: true, idempotentHint: true, openWorldHint: false },
    args: { kind: CHANGE_ARGS.kind, yes: CHANGE_ARGS.yes },
    async run({ kind, yes }): Promise<Json> {
      const plan = new (await loadInstaller()).Plan(direction, findPlace(), kind as string[] | undefined);
      const changes = plan.describe();
      if (yes) plan.apply();
      return { ...changes, applied: yes === true };
    },
  };
}

export function setupTools(findPlace: () => ConfigPlace): LocalTool[] {
  return [
    {
      name: "agent_status",
      description:
        "List the kinds of coding agent, whether each is on this machine, and what of girih is set up in it.",
      annotations: READS,
      resultKey: "agents",
      args: { kind: STATUS_ARGS.kind },
      run: async ({ kind }) => (await loadInstaller()).agentStatus(findPlace(), kind as string[] | undefined),
    },
    changeTool("install", "Set up girih's hooks, MCP server and skill in coding agents.", findPlace),
    changeTool("uninstall", "Remove girih's hooks, MCP server and skill from coding agents.", findPlace),
  ];
}
