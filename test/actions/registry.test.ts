import { expect, test } from "bun:test";
import { checkArgs } from "../../src/actions/core/arg.ts";
import { ACTIONS, requireAction } from "../../src/actions/registry.ts";
import { TMUX_NAMES } from "../../src/actions/tmux-names.ts";
import { COMMANDS } from "../../src/cli/commands.ts";
import { defaultKeymap } from "../../src/config/keys/default-keys.ts";

test("every default key calls an action that exists, with arguments that it takes", () => {
  for (const keys of Object.values(defaultKeymap())) {
    for (const { name, args = {} } of [...keys.values()].flat()) {
      expect(checkArgs(requireAction(name).args, args)).toEqual(args);
    }
  }
});

test("no action has two flags with one letter, or a rule about an argument that it lacks", () => {
  for (const { name, args } of ACTIONS.values()) {
    const letters = ["h", ...Object.values(args).flatMap(({ short }) => short ?? [])];
    expect([name, ...letters]).toEqual([name, ...new Set(letters)]);
    const named = Object.values(args).flatMap(({ excludes = [], needs = [] }) => [...excludes, ...needs]);
    expect([name, ...named.filter((other) => !(other in args))]).toEqual([name]);
  }
});

test("each of tmux's names leads to a command or an action, and hides none", () => {
  const commands = COMMANDS.map(({ name }) => name);
  for (const [name, words] of TMUX_NAMES) {
    const [command = "", action = ""] = words.split(" ");
    expect(commands).toContain(command);
    if (command === "action") expect([...ACTIONS.keys()]).toContain(action);
    expect([...commands, ...ACTIONS.keys()]).not.toContain(name);
  }
});
