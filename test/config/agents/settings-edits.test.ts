import { expect, test } from "bun:test";
import fc from "fast-check";
import { addValue, removeValue } from "../../../src/config/agents/install/format.ts";
import { json } from "../../../src/config/agents/install/json.ts";
import { toml } from "../../../src/config/agents/install/toml.ts";

const PATH = ["servers", "girih"];
const ENTRY = { args: ["mcp"] };

test("a JSON member is added in the file's style, and comments stay with their members", () => {
  const text = '{\r\n\t"list": [1,2], // one\r\n\t"url": "http://x" // two\r\n}';

  expect(addValue(json, text, ["new"], [true])).toBe(
    '{\r\n\t"list": [1,2], // one\r\n\t"url": "http://x", // two\r\n\t"new": [\r\n\t\ttrue\r\n\t]\r\n}',
  );
  expect(addValue(json, '{"a":1}', ["b"], [2])).toBe('{"a":1, "b": [2]}');
});

test("adding to JSON and removing again gives the same bytes, however it is laid out", () => {
  const gap = fc.constantFrom("", " ", "\n", "\n  ", "\r\n\t", " // note, }\n", " /* , */ ", "\n\n    ");
  const laidOut = (tokens: string[]) =>
    fc
      .array(gap, { minLength: tokens.length, maxLength: tokens.length })
      .map((gaps) => tokens.map((token, index) => token + gaps[index]).join(""));
  const shapes = [
    '{ "a" : 1 }',
    '{ "a" : "//" , }',
    '{ "servers" : { "x" : [ 1 , ] } , "b" : 2 }',
    '{ "servers" : 1 , "servers" : { "x" : 1 , } }',
  ];
  const property = fc.property(fc.oneof(...shapes.map((shape) => laidOut(shape.split(" ")))), (text) => {
    const added = addValue(json, text, PATH, ENTRY);
    expect(json.read(added).servers.girih).toEqual(ENTRY);
    expect(removeValue(json, added, PATH)).toBe(text);
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});

test.each([
  '# top\nmodel = "x" # why\n\n[servers.other]\ncommand = "a"\n\n# looks\n[tui]\nscale = 1.0\nbig = 9007199254740993\n',
  'model="x"\r\n[tui]\r\nwhen = 1979-05-27T07:32:00Z',
  'servers = { other = {command="a"} }\n',
  "servers.other.command = 'a'\n[[list]]\ntext = '''\n[servers.girih]\n'''\n",
])("adding to TOML keeps every line, and removing gives the same bytes: %j", (text) => {
  const added = addValue(toml, text, PATH, ENTRY);

  expect(toml.read(added).servers.girih).toEqual(ENTRY);
  expect(removeValue(toml, added, PATH)).toBe(text);
});

test("a value of the wrong kind is refused by name", () => {
  expect(() => addValue(json, '{"servers": []}', PATH, ENTRY)).toThrow("servers is not an object");
  expect(() => addValue(json, '{"servers": null}', PATH, ENTRY)).toThrow("servers is not an object");
  expect(() => addValue(json, "[]", PATH, ENTRY)).toThrow("its top level is not an object");
  expect(() => toml.read('a = 1\nsecret = "x')).toThrow(/^it is not valid TOML on line 2$/);
});
