import { expect, test } from "bun:test";
import { eventually, type Screen, startSession } from "../support/index.ts";

const mark = (letter: string) => `\x1b]133;${letter}\x07`;
const command = (line: string, output: string) =>
  `${mark("A")}> ${mark("B")}${line}\n${mark("C")}${output}${mark("D;0")}`;
const files = {
  marked: command("first", "filler\n".repeat(40)) + command("second", "cedar\njuniper\n") + mark("A"),
};

function copied({ output }: Screen): string {
  const base64 = [...output.matchAll(/\x1b\]52;\w*;([\w+/=]*)/g)].at(-1)?.[1];
  return Buffer.from(base64 ?? "", "base64").toString();
}

test.each([
  [true, "second\ncedar\njuniper"],
  [false, "cedar\n"],
])("with osc133_command_selection %p, a triple click takes %j", async (on, text) => {
  await using mux = await startSession({ files, config: `osc133_command_selection ${on}` });
  mux.type("cat marked\r");
  await mux.waitFor("juniper");
  await mux.waitForPrompt();
  const at = mux.screen.find("cedar");
  for (let count = 0; count < 3; count++) mux.screen.click(at);
  await eventually(() => expect(copied(mux.screen).trim()).toBe(text.trim()));
});

test("Alt and the wheel go from prompt to prompt", async () => {
  await using mux = await startSession({ files });
  mux.type("cat marked\r");
  await mux.waitFor("juniper");
  mux.screen.wheel({ x: 5, y: 5 }, "up", { alt: true });
  await mux.waitFor("> first");
  mux.screen.wheel({ x: 5, y: 5 }, "down", { alt: true });
  await mux.waitFor("juniper");
  expect(mux.text()).not.toContain("> first");
});
