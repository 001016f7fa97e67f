export interface KdlSource {
  /** What messages call it: usually a path. */
  name: string;
  text: string;
}

/** A stretch of a source. Lines and columns are worked out only when a message needs them. */
export interface Position {
  source: KdlSource;
  offset: number;
  end: number;
}

export interface KdlValue {
  value: string | number | boolean | null;
  /** The number is written with a point or an exponent, so it is no integer whatever its value. */
  isFloat?: boolean;
  at: Position;
}

interface KdlProperty extends KdlValue {
  nameAt: Position;
}

export interface KdlNode {
  name: string;
  args: KdlValue[];
  /** A repeated property has its last value. */
  props: Map<string, KdlProperty>;
  /** Undefined when the node has no braces at all. */
  children: KdlNode[] | undefined;
  /** The whole node, from its name on. */
  at: Position;
  /** What lies between the braces. */
  blockAt?: Position;
}

export interface KdlDocument {
  nodes: KdlNode[];
  at: Position;
}

export function textAt({ source, offset, end }: Position): string {
  return source.text.slice(offset, end);
}

export function stringOf(given: KdlValue | undefined): string | undefined {
  return typeof given?.value === "string" ? given.value : undefined;
}

export function booleanOf(given: KdlValue | undefined): boolean | undefined {
  return typeof given?.value === "boolean" ? given.value : undefined;
}

export function integerOf(given: KdlValue | undefined): number | undefined {
  return typeof given?.value === "number" && !given.isFloat ? given.value : undefined;
}

/** Arguments and properties in the order written. Where Zellij reads a node's values, it takes both alike. */
export function valuesOf({ args, props }: KdlNode): KdlValue[] {
  return props.size === 0 ? args : [...args, ...props.values()].sort((one, other) => one.at.offset - other.at.offset);
}

export function firstValue(node: KdlNode | undefined): KdlValue | undefined {
  return node && valuesOf(node)[0];
}

export function childNamed(node: KdlNode, name: string): KdlNode | undefined {
  return node.children?.find((child) => child.name === name);
}
