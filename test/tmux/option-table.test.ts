// An option is never stored and silently ignored.

import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { OPTIONS } from "../../src/tmux/options/table.ts";
import { PROJECT_ROOT } from "../support/index.ts";

const code = [...new Bun.Glob("src/**/tmux/**/*.ts").scanSync(PROJECT_ROOT)]
  .filter((file) => !file.startsWith("src/tmux/options/"))
  .map((file) => readFileSync(join(PROJECT_ROOT, file), "utf8"))
  .join("\n");
/** The status line's default formats read many options that no code names. */
const formats = [...OPTIONS.values()].map((declaration) => String(declaration.default)).join("\n");

function isUsed(name: string): boolean {
  const inFormat = new RegExp(`#\\{(?:[^{}]*:)?${name}\\}|\\}:${name}\\}`);
  // The queue runs each command's hook, and alerts.ts puts its names together.
  const spellings = [
    `"${name.replace(/^after-/, "")}"`,
    `\`${name.replace(/bell|activity|silence/, () => `\${kind}`)}\``,
  ];
  return spellings.some((spelling) => code.includes(spelling)) || inFormat.test(formats);
}

test("every option is read, and every hook is run, unless it says why not", () => {
  const idle = [...OPTIONS].filter(([name, { noEffect }]) => noEffect === undefined && !isUsed(name));
  expect(idle.map(([name]) => name)).toEqual([]);
});
