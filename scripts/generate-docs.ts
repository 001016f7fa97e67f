// Usage: bun scripts/generate-docs.ts
// Rewrites the reference tables of the manual from the declarations.

import { readFileSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { isGivenByPlace, takesList } from "../src/actions/bindings/declared.ts";
import { pascalCase, settingName } from "../src/actions/bindings/names.ts";
import { groupKeys, type KeyGroup } from "../src/actions/bindings/write.ts";
import { zellijActions } from "../src/actions/bindings/zellij.ts";
import { type Args, arg, argLabel } from "../src/actions/core/arg.ts";
import type { Action } from "../src/actions/core/define.ts";
import { withSelectors } from "../src/actions/core/targets.ts";
import { ACTIONS } from "../src/actions/registry.ts";
import type { Outline } from "../src/cli/command.ts";
import { COMMANDS } from "../src/cli/commands.ts";
import { flagUsage, isPlace, placeUsage } from "../src/cli/help.ts";
import { outlineAll } from "../src/cli/outline.ts";
import { defaultKeymap } from "../src/config/keys/default-keys.ts";
import { modesExcepted } from "../src/config/keys/modes.ts";
import { OPTIONS, type Options } from "../src/config/options/options.ts";
import { describeType, optionNotes, writeDefault } from "../src/config/options/read-options.ts";
import { PACKED_THEMES } from "../src/config/themes/data.ts";
import { PERMISSION_NAMES, PERMISSIONS } from "../src/plugins/api/permissions.ts";
import { COMMANDS as TMUX_COMMANDS } from "../src/tmux/commands/index.ts";
import { VARIABLES as TMUX_VARIABLES } from "../src/tmux/formats/variables/table.ts";
import type { OptionDeclaration } from "../src/tmux/options/declaration.ts";
import { OPTIONS as TMUX_OPTIONS } from "../src/tmux/options/table.ts";
import { pluginApi, pluginTypes, TYPES_FILE } from "./plugin-types.ts";

export const PAGES = ["cli.md", "config.md", "keys.md", "plugin-api.md", "tmux-reference.md"].map((name) =>
  resolve(import.meta.dir, "../docs", name),
);

function code(text: string | undefined): string {
  if (!text) return "";
  return text.includes("`") ? `\`\` ${text} \`\`` : `\`${text}\``;
}

function table(heads: readonly string[], rows: readonly string[][]): string {
  const line = (cells: readonly string[]): string =>
    `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
  return [line(heads), `|${"---|".repeat(heads.length)}`, ...rows.map(line)].join("\n");
}

function optionsTable(): string {
  const rows = Object.entries(OPTIONS).map(([name, declared]) => [
    code(name),
    describeType(declared),
    code(writeDefault(declared)),
    declared.help,
    [...optionNotes(declared), ...(declared.flag ? [] : ["no flag"])].join("; "),
  ]);
  return table(["Option", "Takes", "Default", "Meaning", "Notes"], rows);
}

function themeList(): string {
  return `${Object.keys(PACKED_THEMES).map(code).join(", ")}.`;
}

function modesOf(group: KeyGroup): string {
  const excepted = modesExcepted(group.modes, group.own);
  return `${excepted ? "all but " : ""}${(excepted ?? group.modes).join(", ")}${group.own ? " (girih's own)" : ""}`;
}

function keysTable(preset: Options["keybind_preset"]): string {
  const rows = groupKeys(defaultKeymap(preset)).flatMap((group) =>
    [...group.keys].map(([actions, keys], index) => [
      index === 0 ? modesOf(group) : "",
      keys.map(code).join(", "),
      code(actions),
    ]),
  );
  return table(["Modes", "Keys", "Actions"], rows);
}

function zellijActionsTable(): string {
  const rows = [...zellijActions()].map(([name, { action, form }]) => [
    code(name),
    code(form.syntax),
    ACTIONS.get(action)?.summary ?? "No effect yet.",
  ]);
  return table(["Action", "Takes", "Meaning"], rows.sort());
}

function ownActionRow({ name, args, summary }: Action): string[] {
  const entries = Object.entries(args);
  const places = entries
    .filter(([, declared]) => isGivenByPlace(declared))
    .map(([each, declared]) => {
      const word = `${declared.choices?.join("|") ?? settingName(each).toUpperCase()}${takesList(declared) ? "..." : ""}`;
      return declared.required ? word : `[${word}]`;
    });
  const settings = entries.filter(([, declared]) => !isGivenByPlace(declared)).map(([each]) => settingName(each));
  return [code(pascalCase(name)), code(places.join(" ")), code(settings.join(" ")), summary];
}

const COMMAND_LINE = await outlineAll("girih", COMMANDS);

/** These come with every `--pane-id`, and are described once. */
const { paneId: _paneId, ...SELECTORS } = withSelectors({ paneId: arg.paneId({ help: "" }) });

function argsTable(args: Args): string {
  const rows = Object.entries(args).map(([name, declared]) => {
    const others = (verb: string, names: readonly string[] = []): string[] => {
      const labels = names.filter((other) => other in args).map((other) => code(argLabel(other, args[other]!)));
      return labels.length > 0 ? [`${verb} ${labels.join(", ")}`] : [];
    };
    const notes = [
      ...(declared.required ? ["required"] : []),
      ...(isPlace(declared) && declared.choices ? [declared.choices.map(code).join(", ")] : []),
      ...others("needs", declared.needs),
      ...others("not with", declared.excludes),
    ];
    const label = isPlace(declared) ? argLabel(name, declared) : flagUsage(name, declared).trim();
    return [code(label), declared.help, notes.join("; ")];
  });
  return rows.length === 0 ? "" : table(["Argument", "Meaning", "Notes"], rows);
}

function commandSection(path: string, { name, alias, summary, args }: Outline): string {
  const entries = Object.entries(args);
  const isSelector = (each: string): boolean => each in SELECTORS && "ifTabName" in args;
  const places = entries.filter(([, each]) => isPlace(each)).map((entry) => placeUsage(...entry));
  const selectors = entries.filter(([each]) => isSelector(each)).map((entry) => code(argLabel(...entry)));
  return [
    `### ${name}`,
    `${code([path, name, ...places].join(" "))}${alias ? ` (alias ${code(alias)})` : ""}: ${summary}`,
    argsTable(Object.fromEntries(entries.filter(([each]) => !isSelector(each)))),
    selectors.length > 1
      ? "It also takes the [selectors](#selectors)."
      : selectors.map((each) => `It also takes ${each}.`).join(""),
  ]
    .filter(Boolean)
    .join("\n\n");
}

function commandSections(path: string, parent: Outline | undefined): string {
  return (parent?.children ?? []).map((child) => commandSection(path, child)).join("\n\n");
}

/** A group stands for its verbs, each under its whole name. */
function withVerbs(command: Outline): Outline[] {
  if (!COMMANDS.some(({ name, isGroup }) => isGroup && name === command.name)) return [command];
  return (command.children ?? []).map((verb) => ({ ...verb, name: `${command.name} ${verb.name}` }));
}

const MAX_TYPE_LENGTH = 400;

function typeCell(type: string | undefined): string {
  return type && type.length > MAX_TYPE_LENGTH ? "See [the types](../types/plugin.d.ts)" : code(type);
}

function pluginCommands(): string {
  const sections = [undefined, ...PERMISSION_NAMES].map((needed) => {
    const rows = pluginApi()
      .commands.filter(({ permission }) => permission === needed)
      .map(({ name, takes, gives, summary }) => [code(name), summary, typeCell(takes), typeCell(gives)]);
    const heading = needed ? `### ${needed}\n\nThe prompt says: "${PERMISSIONS[needed]}".` : "### No permission";
    return `${heading}\n\n${table(["Function", "Meaning", "Takes", "Returns"], rows)}`;
  });
  return sections.join("\n\n");
}

function pluginEvents(): string {
  const rows = pluginApi().events.map(({ name, permission, gives, summary }) => [
    code(name),
    summary,
    permission ?? "",
    typeCell(gives),
  ]);
  return table(["Type", "Meaning", "Needs", "Data"], rows);
}

const MAX_DEFAULT_LENGTH = 60;

function tmuxOptionRow(name: string, declared: OptionDeclaration): string[] {
  const { scope, type, choices, range, separators, summary, default: value } = declared;
  const text = typeof value === "boolean" ? (value ? "on" : "off") : [value].flat().join(" ");
  return [
    code(separators === undefined ? name : `${name}[]`),
    scope,
    choices?.map(code).join(", ") ?? range?.join(" to ") ?? type,
    text.length > MAX_DEFAULT_LENGTH ? "As in tmux" : code(text),
    summary,
  ];
}

function tmuxOptions(
  heads: readonly string[],
  rowOf: (name: string, declared: OptionDeclaration) => string[] | undefined,
): string {
  const rows = [...TMUX_OPTIONS].map((entry) => rowOf(...entry)).filter((row) => row !== undefined);
  return table(heads, rows.sort());
}

const TABLES: Readonly<Record<string, () => string>> = {
  "global-flags": () => argsTable(COMMAND_LINE.args),
  selectors: () => argsTable(SELECTORS),
  commands: () => commandSections("girih", { ...COMMAND_LINE, children: COMMAND_LINE.children?.flatMap(withVerbs) }),
  "command-actions": () =>
    commandSections(
      "girih action",
      COMMAND_LINE.children?.find(({ name }) => name === "action"),
    ),
  options: optionsTable,
  "plugin-commands": pluginCommands,
  "plugin-events": pluginEvents,
  "plugin-types": () =>
    table(
      ["Name", "Type"],
      [...pluginApi().named].map((row) => row.map(code)),
    ),
  themes: themeList,
  "tmux-commands": () =>
    table(
      ["Command", "Alias", "Takes", "Meaning"],
      [...TMUX_COMMANDS.values()].map(({ name, alias, usage, summary }) => [
        code(name),
        code(alias),
        code(usage),
        summary,
      ]),
    ),
  "tmux-options": () =>
    tmuxOptions(["Option", "Scope", "Takes", "Default", "Meaning"], (name, declared) =>
      declared.isHook || declared.noEffect ? undefined : tmuxOptionRow(name, declared),
    ),
  "tmux-options-without-effect": () =>
    tmuxOptions(["Option", "Reason"], (name, { noEffect }) => (noEffect ? [code(name), noEffect] : undefined)),
  "tmux-hooks": () =>
    tmuxOptions(["Hook", "Scope", "Runs when"], (name, { isHook, scope, summary }) =>
      isHook ? [code(name), scope, summary] : undefined,
    ),
  "tmux-variables": () =>
    table(["Variable", "Value"], [...TMUX_VARIABLES].map(([name, { summary }]) => [code(name), summary]).sort()),
  "default-keys": () => keysTable("default"),
  "unlock-first-keys": () => keysTable("unlock-first"),
  "zellij-actions": zellijActionsTable,
  "all-actions": () =>
    table(["Action", "Arguments", "Settings", "Meaning"], [...ACTIONS.values()].map(ownActionRow).sort()),
};

/** A page with what lies between each `<!-- generated: NAME -->` and the next `<!-- end -->` written afresh. */
export function regenerate(page: string): string {
  return page.replace(/<!-- generated: ([\w-]+) -->.*?<!-- end -->/gs, (_, name: string) => {
    return `<!-- generated: ${name} -->\n${TABLES[name]!()}\n<!-- end -->`;
  });
}

if (import.meta.main) {
  for (const path of PAGES) writeFileSync(path, regenerate(readFileSync(path, "utf8")));
  writeFileSync(TYPES_FILE, pluginTypes());
}
