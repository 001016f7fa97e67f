import { expect, test } from "bun:test";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { configContext } from "../../src/actions/bindings/index.ts";
import { UserError } from "../../src/base/errors.ts";
import { type KdlNode, readKdlFile } from "../../src/config/kdl/index.ts";
import { loadSaved } from "../../src/config/load.ts";
import { corpusPath, needsCorpus } from "../support/index.ts";

function accepts(attempt: () => unknown) {
  try {
    attempt();
    return true;
  } catch (error) {
    if (error instanceof UserError) return false;
    throw error;
  }
}

const plain = (nodes: KdlNode[] = []): unknown[] =>
  nodes.map(({ name, args, props, children }) => [
    name,
    args.map(({ value }) => value),
    Object.fromEntries([...props].map(([key, { value }]) => [key, value])),
    plain(children),
  ]);

test.if(needsCorpus("kdl"))("real users' configs get Zellij's verdict", () => {
  const rows = readFileSync(corpusPath("kdl/index.tsv"), "utf8")
    .split("\n")
    .map((line) => line.split("\t"));
  const configs = rows.filter(([file]) => file!.startsWith("configs/"));
  expect(configs).not.toBeEmpty();
  for (const [file, , , , , verdict] of configs) {
    const place = { configFile: corpusPath("kdl", file!), configFolder: "/nowhere" };
    expect([file, accepts(() => loadSaved(place, configContext()))]).toEqual([file, verdict === "yes"]);
  }
});

test.if(needsCorpus("kdl"))("KDL's own tests pass, less the integers that overflow 64 bits", () => {
  for (const name of readdirSync(corpusPath("kdl/spec-v1/input"))) {
    const [input, normal] = [corpusPath("kdl/spec-v1/input", name), corpusPath("kdl/spec-v1/expected_kdl", name)];
    const isValid = existsSync(normal) && name !== "hex.kdl" && name !== "hex_int.kdl";
    expect([name, accepts(() => readKdlFile(input))]).toEqual([name, isValid]);
    if (isValid) expect(plain(readKdlFile(input).nodes)).toEqual(plain(readKdlFile(normal).nodes));
  }
});
