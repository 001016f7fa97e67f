import { kdlError, quoted } from "./errors.ts";
import {
  booleanOf,
  childNamed,
  firstValue,
  integerOf,
  type KdlNode,
  type KdlValue,
  type Position,
  stringOf,
  valuesOf,
} from "./nodes.ts";
import type { Warnings } from "./warnings.ts";

export function requireBlock(node: KdlNode): KdlNode[] {
  if (node.children) return node.children;
  throw kdlError(node.at, `${quoted(node.name)} needs a block in { }.`, "The { goes on the same line.");
}

/** Text that is to reach the system, which would cut it short at a NUL. */
export function withoutNul(text: string, at: Position): string {
  if (text.includes("\0")) throw kdlError(at, "This text cannot hold a NUL.");
  return text;
}

export function requireStrings(node: KdlNode): { text: string; at: Position }[] {
  return valuesOf(node).map(({ value, at }) => {
    if (typeof value === "string") return { text: value, at };
    throw kdlError(at, `${quoted(node.name)} takes strings, in quotes.`);
  });
}

/** Reads a node's children as optional settings. One of the wrong type, or that nobody asks for, is warned of. */
export class Fields {
  private readonly asked: string[] = [];

  constructor(
    private readonly node: KdlNode,
    private readonly warnings: Warnings,
    /** A setting may also be a property of the node. */
    private readonly takesProperties = false,
  ) {}

  child(name: string): KdlNode | undefined {
    this.asked.push(name);
    return childNamed(this.node, name);
  }

  /** `convert` gives undefined for a value that is not `what`. */
  read<Value>(
    name: string,
    what: string,
    convert: (given: KdlValue | undefined) => Value | undefined,
  ): Value | undefined {
    const child = this.child(name);
    const given = (this.takesProperties ? this.node.props.get(name) : undefined) ?? firstValue(child);
    const value = convert(given);
    const at = given?.at ?? child?.at;
    if (at && value === undefined) this.warnings.add(at, `${quoted(name)} takes ${what}, so this is ignored.`);
    return value;
  }

  text(name: string): string | undefined {
    return this.read(name, "a string", stringOf);
  }

  flag(name: string): boolean | undefined {
    return this.read(name, "true or false", booleanOf);
  }

  integer(name: string): number | undefined {
    return this.read(name, "an integer", integerOf);
  }

  /** To be called once every setting has been read. */
  warnOfOthers(): void {
    const { node, warnings, asked } = this;
    const what = `a setting of ${node.name}`;
    warnings.firstOfEach(node.children ?? [], asked, what);
    for (const [name, { nameAt }] of node.props) {
      if (!asked.includes(name)) warnings.unknown(nameAt, name, what, asked);
      else if (!this.takesProperties)
        warnings.add(nameAt, `${quoted(name)} is ignored here: it belongs in the { } block.`);
    }
  }
}

/** Leaves out what is undefined, so that laying the result over another record hides nothing. */
export function defined<Values extends object>(values: Values): Values {
  return Object.fromEntries(Object.entries(values).filter(([, value]) => value !== undefined)) as Values;
}
