import { nearestHint } from "../../base/nearest.ts";
import type { ActionScope } from "../../config/context.ts";
import { kdlError, quoted } from "../../config/kdl/errors.ts";
import { Fields, requireStrings } from "../../config/kdl/fields.ts";
import { firstValue, integerOf, type KdlNode, type Position, valuesOf } from "../../config/kdl/nodes.ts";
import { readMode } from "../../config/keys/keybinds.ts";
import { capitalized } from "../../config/keys/modes.ts";
import { FRAME_STYLES } from "../../config/options/options.ts";
import { DIRECTIONS } from "../../layout/rect.ts";
import type { Args } from "../core/arg.ts";
import type { ArgRecord } from "../core/define.ts";
import { pascalCase } from "./names.ts";

/** How Zellij writes one action. */
export interface Form {
  /** For the manual. */
  syntax: string;
  read(node: KdlNode, scope: ActionScope, declared: Args): ArgRecord;
  /** It reads the node's children, and warns of those that it does not know. */
  hasSettings?: boolean;
}

function valuePlace(node: KdlNode): Position {
  return (firstValue(node) ?? node).at;
}

/** Zellij joins an action's strings with nothing between. */
function joined(node: KdlNode): string {
  return requireStrings(node)
    .map(({ text }) => text)
    .join("");
}

export function requireIntegers(node: KdlNode): number[] {
  return valuesOf(node).map((given) => {
    const number = integerOf(given);
    if (number === undefined) throw kdlError(given.at, `${node.name} takes integers, with no quotes.`);
    return number;
  });
}

/** `whole-word` may be written `wholeword`, `Wholeword` or `WholeWord`. */
export function choiceNamed(word: string, choices: readonly string[]): string | undefined {
  return choices.find((choice) => {
    const plain = choice.replaceAll("-", "");
    return word === plain || word === capitalized(plain) || word === pascalCase(choice);
  });
}

function requireChoice(node: KdlNode, word: string, choices: readonly string[]): string {
  const choice = choiceNamed(word, choices);
  if (choice) return choice;
  const titles = choices.map(pascalCase);
  throw kdlError(
    valuePlace(node),
    `${node.name} takes one of ${titles.map(quoted).join(", ")}.`,
    nearestHint(word, titles),
  );
}

export const NOTHING: Form = {
  syntax: "",
  read(node): ArgRecord {
    if (firstValue(node)) throw kdlError(valuePlace(node), `${node.name} takes no arguments.`, "Is a ; missing?");
    return {};
  },
};

export const IGNORED: Form = {
  syntax: "",
  read(node, { warnings }): ArgRecord {
    if (firstValue(node)) warnings.add(valuePlace(node), `${node.name} takes no arguments, so this is ignored.`);
    return {};
  },
};

/** One of the choices that the action declares for `name`, less those that only girih has. */
export function word(name: string, own: readonly string[] = []): Form {
  return {
    syntax: name.toUpperCase(),
    read(node, _, declared): ArgRecord {
      const { required, choices = [] } = declared[name]!;
      const written = joined(node);
      if (written === "" && !required) return {};
      return {
        [name]: requireChoice(
          node,
          written,
          choices.filter((choice) => !own.includes(choice)),
        ),
      };
    },
  };
}

export function text(name: string): Form {
  return { syntax: name.toUpperCase(), read: (node) => ({ [name]: joined(node) }) };
}

export const BYTES: Form = {
  syntax: "BYTE...",
  read(node, { warnings }): ArgRecord {
    const numbers = requireIntegers(node);
    const wild = numbers.findIndex((number) => number !== (number & 0xff));
    if (wild >= 0) warnings.add(valuesOf(node)[wild]!.at, "This is not from 0 to 255, and is taken modulo 256.");
    return { bytes: numbers.map((number) => number & 0xff) };
  },
};

export const MODE: Form = {
  syntax: "MODE",
  read: (node, { extended }) => ({ mode: readMode(joined(node), valuePlace(node), extended) }),
};

export const FRAME_STYLE: Form = {
  syntax: "STYLE",
  read: (node) => ({ style: requireChoice(node, joined(node).trim().toLowerCase(), FRAME_STYLES) }),
};

export const TAB_INDEX: Form = {
  syntax: "N",
  read(node, { warnings }): ArgRecord {
    const [index, extra] = requireIntegers(node);
    if (index === undefined) throw kdlError(node.at, `${node.name} takes the number of a tab, from 1.`);
    if (extra !== undefined)
      warnings.add(valuesOf(node)[1]!.at, `${node.name} takes one number, so the rest are ignored.`);
    return { index };
  },
};

export const TAB_ID: Form = {
  syntax: "[TAB_ID]",
  read(node, { warnings }): ArgRecord {
    const tabId = integerOf(node.args[0]);
    const ignored = valuesOf(node)[tabId === undefined ? 0 : 1];
    if (ignored) warnings.add(ignored.at, `${node.name} takes one integer, a tab's id, so this is ignored.`);
    return { tabId };
  },
};

export const NEW_PANE: Form = {
  syntax: '[DIRECTION or "stacked"]',
  read(node): ArgRecord {
    const written = joined(node);
    if (written === "") return {};
    if (written === "stacked") return { stacked: true };
    const direction = choiceNamed(written, DIRECTIONS);
    if (direction) return { direction };
    const words = [...DIRECTIONS.map(capitalized), "stacked"];
    throw kdlError(
      valuePlace(node),
      `${node.name} takes one of ${words.map(quoted).join(", ")}.`,
      nearestHint(written, words),
    );
  },
};

export const RESIZE: Form = {
  syntax: '"Increase or Decrease [DIRECTION]"',
  read(node): ArgRecord {
    const args: Record<string, string> = { change: "increase" };
    for (const each of joined(node).toLowerCase().match(/\S+/g) ?? []) {
      const spelt = each === "+" ? "increase" : each === "-" ? "decrease" : each;
      const choice = requireChoice(node, spelt, ["increase", "decrease", ...DIRECTIONS]);
      args[choice.endsWith("crease") ? "change" : "direction"] = choice;
    }
    return args;
  },
};

export const EDIT_SCROLLBACK: Form = {
  syntax: "{ ansi }",
  hasSettings: true,
  read(node, { warnings }): ArgRecord {
    const fields = new Fields(node, warnings, true);
    const ansi = fields.flag("ansi");
    fields.warnOfOthers();
    if (node.args[0]) warnings.add(node.args[0].at, `${node.name} takes no arguments, so this is ignored.`);
    return { ansi: ansi || undefined };
  },
};
