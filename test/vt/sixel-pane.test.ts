import { expect, test } from "bun:test";
import { eventually, startHeadless } from "../support/index.ts";

/** Each of these few bytes stands for 100 MB. */
const COSTLY = '\x1bP0;1q"1;1;5000;5000~\x1b\\';

test("a pane that rests after costly images loses none of its output", async () => {
  await using mux = await startHeadless();
  const output = [1, 2, 3].map((number) => `${COSTLY}\x1b[${number + 1}Hafter ${number}`).join("");
  await mux.action("new-pane", "--", "sh", "-c", 'printf "\\033[?80h%s" "$1"; cat', "sh", output);
  await eventually(async () => expect(await mux.action("dump-screen")).toContain("after 1\nafter 2\nafter 3"));
});

test("the last output of a program is read to its end, however costly its images", async () => {
  await using mux = await startHeadless();
  await mux.action("new-pane", "--", "sh", "-c", 'printf "\\033[?80h%sfinished" "$1"', "sh", COSTLY.repeat(150));
  await eventually(async () => expect(await mux.action("dump-screen")).toContain("finished"));
});
