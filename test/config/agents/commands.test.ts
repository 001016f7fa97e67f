import { expect, test } from "bun:test";
import { parseAgents } from "../../../src/config/agents/agents.ts";

function commandsIn(command: string): readonly string[] | undefined {
  const agents = parseAgents({ path: "agents.kdl", text: `agent "mine" { commands "${command}"; }` });
  return agents.find(({ kind }) => kind === "mine")?.commands;
}

test.each(["python -m mine", "node /opt/mine.js", "/opt/mine --yes"])("the command line %s is refused", (line) => {
  expect(() => commandsIn(line)).toThrow("has arguments");
});

test.each(["mine", "/opt/My Tools/mine"])("the program %s is taken", (program) => {
  expect(commandsIn(program)).toEqual([program]);
});
