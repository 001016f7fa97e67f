import { expect, test } from "bun:test";
import { findInLine } from "../../src/session/hints/find.ts";
import { makeLabels } from "../../src/session/hints/labels.ts";

/** The line with each match in ‹›. */
function marked(text: string) {
  return findInLine(text).reduceRight(
    (line, { span: [start, end] }) => `${line.slice(0, start)}‹${line.slice(start, end)}›${line.slice(end)}`,
    text,
  );
}

test.each([
  "See ‹https://example.com/a?b=1&c=2#d›. Or (‹http://localhost:3000/›), [x](‹https://example.org/y›)",
  "'‹https://en.wikipedia.org/wiki/Girih_(tiles)›', <‹ssh://git@example.com/a.git›>│",
  "‹src/main.ts:12:5›: error, ‹Makefile:3›: at f (‹/srv/app/[id]/page.tsx:7:1›)",
  "‹src/a.ts:10›:const b = 1",
  "modified:   ‹docs/née.md› ‹.gitignore› ‹../up› ‹~/notes/› ‹main.c› ‹a.c› ‹archive.tar.gz›.",
  'File "‹/tmp/my project/a.py›", line 3',
  "--- a/‹src/x.ts›",
  "me@box:‹~/src›$ PATH=‹/usr/bin›:‹/bin›",
  "* ‹9627b74› (HEAD) [main ‹1234567›] ‹a1b2c3d›..‹e4f5a6b› sha256:‹deadbeefdeadbeef›",
  "id=req-‹123e4567-e89b-12d3-a456-426614174000› at ‹0x7ffee4b1›",
  "‹192.168.1.20:8080› ‹10.0.0.0/8› ‹fe80::1› ‹[::1]:22› ‹localhost:5173› ‹02:42:ac:11:00:02›",
  "<‹ada@example.com›> ‹git@example.com:team/repo.git›",
  "Nothing at 12:30:45 on 1/2/2020, e.g. std::vec is defaced... 3.1415926535 v1.2.3 // and so on.",
])("%s", (expected) => {
  expect(marked(expected.replace(/[‹›]/g, ""))).toBe(expected);
});

test("a path opens at the line that compilers give", () => {
  const opened = ["a/b.rs:4:9", 'File "a/b.rs", line 4, in f', "a/b.rs(4,9): error"].map((text) => findInLine(text)[0]);
  expect(opened.map((found) => found?.opens)).toEqual(Array(3).fill({ path: "a/b.rs", line: 4 }));
});

test("a long line of any one shape is read in good time", () => {
  const start = performance.now();
  for (const unit of ["a", "a.", "a/", "1.", "a:", "a@", "a-", "'/", "http://(", "f", "[:", ".a", "/["])
    for (const gap of ["", " "]) findInLine(`${unit.repeat(4000 / unit.length)}_${gap}`.repeat(8));
  expect(performance.now() - start).toBeLessThan(2000);
});

test.each([1, 24, 25, 576, 577, 3000])("%d labels differ, and none starts another", (count) => {
  const labels = makeLabels(count);
  const sorted = labels.toSorted();
  expect(labels).toHaveLength(count);
  expect(sorted.filter((label, index) => sorted[index + 1]?.startsWith(label))).toEqual([]);
  expect(labels.at(-1)).toHaveLength(count <= 24 ? 1 : count <= 576 ? 2 : 3);
});
