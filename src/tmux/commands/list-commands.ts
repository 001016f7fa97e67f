import { defineCommand } from "../command.ts";
import { expand } from "../formats/expand.ts";

const FORMAT = "#{command_list_name}#{?command_list_alias, (#{command_list_alias}),} #{command_list_usage}";

export const listCommands = defineCommand({
  name: "list-commands",
  alias: "lscm",
  summary: "Print the usage of every command, or of one.",
  flags: "F:",
  operands: [0, 1],
  usage: "[-F format] [command]",
  run({ server, client, flags, operands: [wanted], print }): void {
    const { table } = server.commands;
    for (const { name, alias = "", usage } of wanted === undefined ? table.all : [table.find(wanted)]) {
      const variables = { command_list_name: name, command_list_alias: alias, command_list_usage: usage };
      const line = expand(server, flags.get("F") ?? FORMAT, { client, variables });
      if (line !== "") print(line);
    }
  },
});
