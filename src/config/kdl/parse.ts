import {
  type Document,
  type Entry,
  getLocation,
  type Identifier,
  InvalidKdlError,
  type Node,
  type Value,
} from "@bgotink/kdl";
import { parse } from "@bgotink/kdl/v1-compat";
import { invalid, type UserError } from "../../base/errors.ts";
import { diagnose, yamlError } from "./diagnose.ts";
import { kdlError } from "./errors.ts";
import { mask } from "./mask.ts";
import { type KdlDocument, type KdlNode, type KdlSource, type KdlValue, type Position, textAt } from "./nodes.ts";
import { readString } from "./strings.ts";

export const MAX_KDL_BYTES = 1024 * 1024;

export function tooLarge(name: string): UserError {
  return invalid(`${name} is larger than 1 MiB, the most that a config, theme or layout may be.`);
}

function readNumber(at: Position): KdlValue {
  const written = textAt(at).replaceAll("_", "");
  if (/^[+-]?\d+[.eE]/.test(written)) return { value: Number(written), isFloat: true, at };
  if (/0x(?![\da-f]+$)/i.test(written)) throw kdlError(at, "This is not a hexadecimal number.");
  const value = BigInt(written.replace(/^[+-]/, "")) * (written.startsWith("-") ? -1n : 1n);
  if (BigInt.asIntN(64, value) !== value) throw kdlError(at, "This integer does not fit in 64 bits.");
  return { value: Number(value), at };
}

/** Turns the library's reading of the masked text into plain nodes, with their values taken from the real text. */
function toNodes(source: KdlSource, document: Document): KdlNode[] {
  const locate = (element: Document | Node | Entry | Identifier | Value): Position => {
    const { start, end } = getLocation(element)!;
    return { source, offset: start.offset, end: end.offset };
  };
  const nameOf = (name: Identifier): string => (name.name.trim() === "" ? readString(locate(name)) : name.name);
  const readValue = (given: Value): KdlValue => {
    const at = locate(given);
    if (given.tag) at.offset = at.end - (given.representation?.replace(/^#/, "").length ?? 0);
    if (typeof given.value === "string") return { value: readString(at), at };
    return typeof given.value === "number" ? readNumber(at) : { value: given.value, at };
  };
  const convert = (given: Node): KdlNode => {
    const node: KdlNode = {
      name: nameOf(given.name),
      args: [],
      props: new Map(),
      children: given.children?.nodes.map(convert),
      at: locate(given),
      blockAt: given.children ? locate(given.children) : undefined,
    };
    for (const entry of given.entries) {
      if (!entry.leading) throw kdlError(locate(entry), "A space must come between a node's name and its values.");
      if (entry.name) node.props.set(nameOf(entry.name), { ...readValue(entry.value), nameAt: locate(entry.name) });
      else node.args.push(readValue(entry.value));
    }
    return node;
  };
  return document.nodes.map(convert);
}

/** Some YAML is valid KDL, in which every setting would be an unknown one. */
function isYaml(nodes: readonly KdlNode[]): boolean {
  const named = nodes.filter(({ name }) => !/^(?:-+|#.*)$/.test(name));
  return named.length > 0 && named.every(({ name, children }) => name.endsWith(":") && !children);
}

/** Reads KDL 1 as strictly as Zellij does. `fileName` is what messages call the text. */
export function parseKdl(text: string, fileName: string): KdlDocument {
  if (Buffer.byteLength(text) > MAX_KDL_BYTES) throw tooLarge(fileName);
  const source = { name: fileName, text: text.replace(/^\ufeff/, "").replaceAll("\r\n", "\n") };
  const masked = mask(source);
  let document: Document;
  try {
    document = parse(masked.text, { storeLocations: true });
  } catch (error) {
    if (!(error instanceof InvalidKdlError)) throw error;
    const offsets = [...error.flat()].map((each) => each.start?.offset ?? masked.text.length);
    throw diagnose(
      source,
      masked,
      offsets.reduce((least, offset) => Math.min(least, offset)),
    );
  }
  if (masked.endless) throw diagnose(source, masked, masked.text.length);
  const nodes = toNodes(source, document);
  if (isYaml(nodes)) throw yamlError(nodes[0]!.at);
  return { nodes, at: { source, offset: 0, end: source.text.length } };
}
