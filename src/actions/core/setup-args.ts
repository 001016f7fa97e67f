// Declares `agent install`, `uninstall` and `status` for the command line, MCP and `girih/client`. They need no
// session, and so are not actions.

import { arg } from "./arg.ts";

export const SETUP_SUMMARIES = {
  install: "Set up girih's hooks, MCP server and skill in coding agents, showing the change first.",
  uninstall: "Remove what `agent install` set up, showing the change first.",
  status: "List the coding agents, and what is set up in each.",
};

export const STATUS_ARGS = {
  kind: { ...arg.texts({ positional: true, help: "Only these agents" }), placeholder: "KIND" },
  json: arg.flag({ short: "j", help: "Print JSON" }),
};

export const CHANGE_ARGS = {
  ...STATUS_ARGS,
  yes: arg.flag({ short: "y", help: "Make the change without asking" }),
  dryRun: arg.flag({ excludes: ["yes"], help: "Only show the change" }),
};
