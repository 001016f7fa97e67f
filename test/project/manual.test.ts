import { expect, test } from "bun:test";
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { parseWords } from "../../src/actions/core/words.ts";
import type { Outline } from "../../src/cli/command.ts";
import { COMMANDS } from "../../src/cli/commands.ts";
import { outlineAll } from "../../src/cli/outline.ts";
import { createHome, PROJECT_ROOT } from "../support/index.ts";

const PAGES = ["*.md", "docs/*.md", "skills/*/*.md"].flatMap((glob) => [...new Bun.Glob(glob).scanSync(PROJECT_ROOT)]);
const CODE_BLOCK = /^ *```(\w*)\n(.*?)^ *```/gms;
const COMMAND_LINE = await outlineAll("girih", COMMANDS);

const read = (page: string) => readFileSync(join(PROJECT_ROOT, page), "utf8");
const prose = (page: string) => read(page).replace(CODE_BLOCK, "");

function examples(language: string): [page: string, text: string][] {
  return PAGES.flatMap((page) =>
    [...read(page).matchAll(CODE_BLOCK)].flatMap(([, tag, text]) => (tag === language ? [[page, text]] : [])),
  );
}

function anchorsOf(page: string): string[] {
  return [...prose(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );
}

test.each(PAGES)("the links of %s lead somewhere", (page) => {
  const links = [...prose(page).matchAll(/(?<=\]\(|src=")(?!https?:)[^\s)"]+/g)].map(([link]) => link);
  const broken = links.filter((link) => {
    const [file, anchor] = link.split("#");
    const target = file ? join(dirname(page), file) : page;
    return !existsSync(join(PROJECT_ROOT, target)) || (anchor !== undefined && !anchorsOf(target).includes(anchor));
  });
  expect(broken).toEqual([]);
});

test("the README leads to every page", () => {
  const unlisted = PAGES.filter((page) => page.startsWith("docs/") && !read("README.md").includes(`(${page})`));
  expect(unlisted).toEqual([]);
});

/** The words of each call of girih in a script. A variable stands for a number, which suits an id and a mark. */
function callsIn(script: string): string[][] {
  const calls = script
    .replaceAll("\\\n", "")
    .matchAll(/(?:^ *|\$\(|\| )girih((?: +(?:"[^"]*"|'[^']*'|[^\s"'|;&)#<>]+))*)/gm);
  return [...calls].map(([, words]) =>
    [...words.replace(/ 2$/, "").matchAll(/"([^"]*)"|'([^']*)'|(\S+)/g)].map(([, ...forms]) =>
      forms.join("").replace(/^(\$\w+|MARK)$/, "1"),
    ),
  );
}

function parse({ args, children = [] }: Outline, words: string[]): void {
  const named = (word: string) => children.find(({ name, alias }) => word === name || word === alias);
  const split = words.findIndex(named);
  parseWords(args, split < 0 ? words : words.slice(0, split));
  if (split >= 0) parse(named(words[split])!, words.slice(split + 1));
}

test("every command in an example is understood", () => {
  const calls = examples("sh").flatMap(([page, script]) => callsIn(script).map((words) => ({ page, words })));
  const faults = calls.flatMap(({ page, words }) => {
    try {
      parse(COMMAND_LINE, words);
      return [];
    } catch (error) {
      return [`${page}: girih ${words.join(" ")}: ${error}`];
    }
  });
  expect(calls).not.toBeEmpty();
  expect(faults).toEqual([]);
});

test.each(examples("kdl"))("an example of KDL in %s loads with no warning", async (_, text) => {
  await using home = createHome();
  const file = /^layout /m.test(text)
    ? "layouts/default"
    : /^rule /.test(text)
      ? "state-rules"
      : /^agent /.test(text)
        ? "agents"
        : "config";
  home.write(`.config/girih/${file}.kdl`, text);
  expect(await home.run(["setup", "--check"])).toMatchObject({ status: 0, stderr: "" });
});
