import { expect, test } from "bun:test";
import { writeFileSync } from "node:fs";
import fc from "fast-check";
import { UserError } from "../../../src/base/errors.ts";
import {
  parseKdl,
  quoteKdl,
  readKdlFile,
  readPluginConfiguration,
  readPluginUrl,
} from "../../../src/config/kdl/index.ts";
import { homeFolder } from "../../../src/storage/paths.ts";
import { createHome } from "../../support/index.ts";
import { refusal } from "../read.ts";

const first = (text: string) => parseKdl(text, "f").nodes[0]!;

test("an error gives the file, line and column, the line and a caret", () => {
  expect(refusal(() => parseKdl('a 1\n\t"界" { Quit }', "my.kdl"))).toBe(
    [
      'my.kdl:2:13: A node must end with ";" or a new line before "}".',
      '      "界" { Quit }',
      `${" ".repeat(18)}^`,
      "",
    ].join("\n"),
  );
});

test.each([
  ["a { b { c; } }", "1:14: A node must end"],
  ["a\n{\n}", '2:1: A "{" must be on the same line'],
  ["a;;", '1:3: ";" is not expected'],
  ["a {\n  b {\n}\n", "1:3: This block has no closing }"],
  ['a "x\nb "y"\n', "1:3: This string has no closing quote"],
  ["a /* x", "1:3: This comment has no closing"],
  ["theme “nord”", "1:7: This is a curly quote"],
  ['a "x”\nb "y"', "1:5: This is a curly quote"],
  ["a #true", "1:3: This is KDL 2"],
  ['a #"x"#', "1:3: This is KDL 2"],
  ['a """\n  x\n  """', "KDL 2"],
  ['a "\\s"', "1:4: This escape is KDL 2"],
  ["theme nord", '1:7: "nord" needs quotes'],
  ['a "C:\\Users"', "1:6: \\U is not an escape"],
  ["a 0xffffffffffffffff", "1:3: This integer does not fit"],
  ["---\nkeybinds:\n  normal:\n    - action: [Quit]\n", "This is YAML"],
  ["simplified_ui: true\n", "This is YAML"],
  ["# my config\n", "A comment starts with //"],
  ["a \x1b[31m", "1:3: A control character"],
])("%j is refused with its cause", (text, cause) => {
  expect(refusal(() => parseKdl(text, "f"))).toContain(cause);
});

test("control characters in a file never reach a message", () => {
  expect(refusal(() => parseKdl('a "\x1b]0;x\x07" }', "f\x1b"))).not.toMatch(/[\x00-\x09\x0b-\x1f]/);
});

test("strings and comments may hold what KDL 2 forbids, and escapes are read once", () => {
  const { args } = first('a "\x1b\u200e" /* \x07 */ "\\\\u{41}" "\\u{5c}n" r#"{"\\"# -0x10 1.0 // \u202e');
  expect(args.map(({ value }) => value)).toEqual(["\x1b\u200e", "\\u{41}", "\\n", '{"\\', -16, 1]);
  expect(args.at(-1)!.isFloat).toBe(true);
});

test("a hexadecimal number may be followed at once by a semicolon", () => {
  const values = first("a { b 0x1b; c -0xF_f;d (u8)0x1;}").children!.map(({ args }) => args[0]!.value);
  expect(values).toEqual([27, -255, 1]);
});

test("any text reads back from its quoted form", () => {
  const property = fc.property(fc.string({ unit: "binary" }), (text) => {
    const { name, args } = first(`${quoteKdl(text)} ${quoteKdl(text)} {}`);
    expect([name, args[0]!.value]).toEqual([text, text]);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test("any soup of tokens is read or refused, and never crashes", () => {
  const token = fc.constantFrom(
    ...'a 1 -0x1 0x 1e 1.e1 0b_ r r# # " "" \\ { } ; = ( ) /- /* */ // true “ .5 +'.split(" "),
    " ",
    "\n",
  );
  const outcome = (text: string) => {
    try {
      return Array.isArray(parseKdl(text, "f").nodes);
    } catch (error) {
      return error instanceof UserError && /^f:\d+:\d+: /.test(error.message);
    }
  };
  const property = fc.property(fc.array(token, { maxLength: 10 }), (tokens) =>
    expect(outcome(`a ${tokens.join("")}`)).toBe(true),
  );
  fc.assert(property, { seed: 1, numRuns: 3000 });
});

test("a file means the same however an editor saved it", async () => {
  await using home = createHome();
  const text = 'é {\n    b "x\ny"\n}\n';
  const path = home.write("a café/config.kdl", "");
  const utf16 = (each: string) => Buffer.from(each, "utf16le");
  const saved = [text.replaceAll("\n", "\r\n"), `\ufeff${text}`, text.replace("    ", "\t").trim()];
  for (const bytes of [...saved, utf16(`\ufeff${text}`), utf16(`\ufeff${text}`).swap16()]) {
    writeFileSync(path, bytes);
    expect(readKdlFile(path).nodes).toMatchObject([
      { name: "é", children: [{ name: "b", args: [{ value: "x\ny" }] }] },
    ]);
  }
  writeFileSync(path, utf16("a 1"));
  expect(() => readKdlFile(path)).toThrow(`${path}:1:`);
  writeFileSync(path, Buffer.from(text, "latin1"));
  expect(refusal(() => readKdlFile(path))).toContain("1:1: This is not UTF-8");
});

test("what is too large, too deep or no file is refused", async () => {
  await using home = createHome();
  const nested = (depth: number) => `${"a {\n".repeat(depth)}${"}\n".repeat(depth)}`;
  expect(first(nested(100)).name).toBe("a");
  expect(refusal(() => first(nested(50_000)))).toContain("101:3: Blocks nest at most 100 deep");
  expect(refusal(() => readKdlFile(home.write("big.kdl", " ".repeat(2 ** 20 + 1))))).toContain("larger than 1 MiB");
  const folder = home.mkdir("folder");
  Bun.spawnSync(["mkfifo", `${folder}/fifo`]);
  expect(refusal(() => readKdlFile(`${folder}/fifo`))).toContain("a pipe or a device");
  expect(refusal(() => readKdlFile("/dev/zero"))).toContain("a pipe or a device");
  expect(refusal(() => readKdlFile(folder))).toContain("a folder");
});

test("a plugin's settings become text", () => {
  const node = first('p location="x" a="s" b=1 { c "t"; d 2; e true; floating true; f { g 1; }; }');
  expect(readPluginConfiguration(node)).toEqual({ a: '"s"', b: "1", c: "t", d: "2", e: "true", f: "g 1;" });
  expect(refusal(() => readPluginConfiguration(first("p { a 1.5; }")))).toContain("1:7: The plugin setting");
  expect(refusal(() => readPluginConfiguration(first("p { a; }")))).toContain("1:5: The plugin setting");
});

test.each([
  ["girih:about", "zellij:about"],
  ["file:///a%20b.wasm", "file:/a b.wasm"],
  ["file:~/a.wasm", `file:${homeFolder()}/a.wasm`],
  ["file:a.wasm", "file:/start/a.wasm"],
  ["file:/$NO_SUCH_VARIABLE/a", "file:/$NO_SUCH_VARIABLE/a"],
  ["filepicker", "filepicker"],
])("the plugin %s is %s", (written, url) => {
  expect(readPluginUrl(written, "/start")).toBe(url);
});
