import { expect, test } from "bun:test";
import { readConfigFile } from "../../../src/config/config-file.ts";
import { parseStateRules, STATE_RULES_FILE } from "../../../src/config/state-rules/rules.ts";
import { createHome } from "../../support/index.ts";

test.each([
  ['rule state="blockd" screen="x"', ':1:12: A rule needs a state, one of "working"'],
  ['rule state="idle"', ":1:1: A rule needs a command, screen or title"],
  ['rule state="idle" comand="x"', ':1:19: "comand" is not a property'],
  ['rule state="idle" screen="x" lines=0', ':1:36: "lines" takes a number from 1 to 200'],
  ['rule state="idle" screen="(?=x)"', ":1:26: This is not a regular expression"],
  ['rule state="idle" screen="x{900}"', ":1:26: This regular expression is too large"],
  ['rule "idle"', ":1:6: A rule has only properties"],
  ['rule state="idle" title="x"\n'.repeat(201), ":201:1: There can be at most 200 rules"],
])("a faulty rule is refused with its place (%#)", async (text, message) => {
  await using home = createHome();
  home.write("state-rules.kdl", text);
  expect(() => parseStateRules(readConfigFile({ configFolder: home.path }, STATE_RULES_FILE))).toThrow(message);
});

test("what has no effect is warned of", async () => {
  await using home = createHome();
  home.write("state-rules.kdl", 'rul\nrule state="idle" title="x" lines=3');
  const { rules, warnings } = parseStateRules(readConfigFile({ configFolder: home.path }, STATE_RULES_FILE));
  expect(rules).toHaveLength(1);
  expect(warnings).toEqual([expect.stringContaining(':1:1: "rul"'), expect.stringContaining(':2:29: "lines"')]);
});
