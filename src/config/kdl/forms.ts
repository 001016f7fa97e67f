// Describes once how plain data is spelled in KDL, for both reading and writing it.

import { nearestHint } from "../../base/nearest.ts";
import { kdlError, quoted } from "./errors.ts";
import { requireStrings, withoutNul } from "./fields.ts";
import { booleanOf, integerOf, type KdlNode, type KdlValue, stringOf } from "./nodes.ts";
import { type Pattern, patternText, readPattern } from "./pattern.ts";
import { quoteKdl } from "./strings.ts";

const INDENT = "    ";
/** A record whose properties would make a longer line is written as a block. */
const MAX_LINE_LENGTH = 110;

export interface Form<Value> {
  /** `nodes` are all those of one name in a block, and there is at least one. */
  read(nodes: readonly KdlNode[]): Value;
  /** The lines of the nodes. */
  write(name: string, value: Value): string[];
  /** Set for a single value, which may also be a property. */
  spell?(value: Value): string;
}

export type Forms<Values> = { [Key in keyof Values]-?: Form<NonNullable<Values[Key]>> };

function onlyNode([node, second]: readonly KdlNode[]): KdlNode {
  if (second) throw kdlError(second.at, `${quoted(second.name)} is given twice.`);
  return node!;
}

/** `convert` gives undefined for a value that is not `what`. */
export function single<Value>(
  what: string,
  convert: (given: KdlValue) => Value | undefined,
  spell: (value: Value) => string = String,
): Form<Value> {
  return {
    read(nodes): Value {
      const { name, args, props, children, at } = onlyNode(nodes);
      const [given, extra] = args;
      const value = given && !extra && props.size === 0 && !children ? convert(given) : undefined;
      if (value === undefined) throw kdlError((extra ?? given)?.at ?? at, `${quoted(name)} takes ${what}.`);
      return value;
    },
    write: (name, value) => [`${name} ${spell(value)}`],
    spell,
  };
}

export const text: Form<string> = single(
  "one string",
  (given) => (typeof given.value === "string" ? withoutNul(given.value, given.at) : undefined),
  quoteKdl,
);

export const flag: Form<boolean> = single("true or false", booleanOf);

export const pattern: Form<Pattern> = single("one regular expression", readPattern, (value) => {
  const source = patternText(value);
  if (!source.includes("\\") || /\p{C}|"#/u.test(source)) return quoteKdl(source);
  return source.includes('"') ? `r#"${source}"#` : `r"${source}"`;
});

export function integer(least: number, most: number): Form<number> {
  return single(`a number from ${least} to ${most}`, (given) => {
    const value = integerOf(given);
    return value !== undefined && value >= least && value <= most ? value : undefined;
  });
}

export function choice<const Word extends string>(choices: readonly Word[]): Form<Word> {
  const convert = (given: KdlValue): Word | undefined => choices.find((word) => word === stringOf(given));
  return single<Word>(`one of ${choices.map(quoted).join(", ")}`, convert, quoteKdl);
}

/** One node with at least one string. */
export const words: Form<readonly string[]> = {
  read(nodes): string[] {
    const node = onlyNode(nodes);
    if (node.args.length === 0 || node.props.size > 0 || node.children)
      throw kdlError(node.at, `${quoted(node.name)} takes one or more strings, in quotes.`);
    return requireStrings(node).map(({ text, at }) => withoutNul(text, at));
  },
  write: (name, value) => [[name, ...value.map(quoteKdl)].join(" ")],
};

/** A node for each item. */
export function repeated<Item>(item: Form<Item>, most: number): Form<readonly Item[]> {
  return {
    read(nodes): Item[] {
      const excess = nodes[most];
      if (excess) throw kdlError(excess.at, `There can be at most ${most} ${quoted(excess.name)} nodes here.`);
      return nodes.map((node) => item.read([node]));
    },
    write: (name, items) => items.flatMap((each) => item.write(name, each)),
  };
}

interface RecordOptions<Values> {
  required?: readonly (keyof Values)[];
  /** The KDL names that are not their keys in snake_case. */
  names?: Partial<Record<keyof Values, string>>;
  /** Throws if the settings make no sense together. */
  check?(values: Values, node: KdlNode): void;
}

/** Named settings, as a node's properties or in its block. An unknown one is an error, since it may be a misspelt condition. */
export function record<Values extends object>(
  forms: Forms<Values>,
  { required = [], names, check }: RecordOptions<Values> = {},
): Form<Values> {
  const nameOf = (key: keyof Values): string =>
    names?.[key] ?? String(key).replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`);
  const keys = new Map((Object.keys(forms) as (keyof Values)[]).map((key) => [nameOf(key), key]));
  return {
    read(nodes): Values {
      const node = onlyNode(nodes);
      if (node.args[0]) throw kdlError(node.args[0].at, `${quoted(node.name)} takes only named settings.`);
      const properties = [...node.props].map(
        ([name, given]): KdlNode => ({ name, args: [given], props: new Map(), children: undefined, at: given.nameAt }),
      );
      const values = {} as Values;
      for (const [name, given] of Map.groupBy([...properties, ...(node.children ?? [])], (each) => each.name)) {
        const key = keys.get(name);
        if (key === undefined) {
          const message = `${quoted(name)} is not a setting of ${quoted(node.name)}.`;
          throw kdlError(given[0]!.at, message, nearestHint(name, keys.keys()));
        }
        values[key] = forms[key].read(given);
      }
      const missing = required.find((key) => values[key] === undefined);
      if (missing) throw kdlError(node.at, `${quoted(node.name)} needs ${quoted(nameOf(missing))}.`);
      check?.(values, node);
      return values;
    },

    write(head, values): string[] {
      const given = [...keys].flatMap(([name, key]) => {
        const value = values[key];
        return value === undefined || value === null ? [] : [{ name, form: forms[key], value }];
      });
      if (given.every(({ form }) => form.spell)) {
        const line = [head, ...given.map(({ name, form, value }) => `${name}=${form.spell!(value)}`)].join(" ");
        if (line.length <= MAX_LINE_LENGTH) return [line];
      }
      const body = given.flatMap(({ name, form, value }) => form.write(name, value));
      return [`${head} {`, ...body.map((line) => INDENT + line), "}"];
    },
  };
}
