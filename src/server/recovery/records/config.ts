// The stored forms of a session's settings. See index.ts for the rules.

import {
  accepting,
  dictionary,
  type Fields,
  flag,
  integer,
  list,
  number,
  oneOf,
  optional,
  record,
  type Shape,
  text,
  tuple,
} from "../../../base/shape.ts";
import type { ConfigLayer } from "../../../config/combine.ts";
import type { PluginReference, UiConfig, WebClientConfig } from "../../../config/config.ts";
import type { EventCommand } from "../../../config/event-commands.ts";
import type { KeyEdit, ModeDeclaration } from "../../../config/keys/keybinds.ts";
import { MODES, type Mode } from "../../../config/keys/modes.ts";
import type { Saved } from "../../../config/load.ts";
import { OPTIONS, type OptionDeclaration, type Options } from "../../../config/options/options.ts";
import { SEGMENT_KINDS, type Segment } from "../../../config/segments.ts";
import { type ComponentColors, THEME_COMPONENTS, type Theme } from "../../../config/themes/theme.ts";
import type { ActionCall, Json } from "../../../protocol/action-call.ts";
import type { ConfigPlace } from "../../../protocol/messages.ts";
import type { ConfigSource } from "../../settings/config-source.ts";

export const mode: Shape<Mode> = oneOf(...MODES);

function optionShape({ type, choices }: OptionDeclaration): Shape<unknown> {
  if (choices) return oneOf(...choices);
  if (type === "list") return list(text);
  return type === "boolean" ? flag : type === "integer" ? number : text;
}

const options = record(
  Object.fromEntries(
    Object.entries(OPTIONS).map(([name, declared]) => [name, optional(optionShape(declared))]),
  ) as Fields<Partial<Options>>,
);

/** An action checks its own arguments when it runs. */
const actionCall = record<ActionCall>({ name: text, args: optional(dictionary(accepting<Json>("JSON", () => true))) });

const bindings = list(tuple<[string, ActionCall[]]>(text, list(actionCall)));

const keyEdit = record<KeyEdit>({
  modes: list(mode),
  clear: optional(flag),
  bind: optional(bindings),
  unbind: optional(list(text)),
});

const colors = record<ComponentColors>({
  base: integer,
  background: integer,
  emphasis: tuple<[number, number, number, number]>(integer, integer, integer, integer),
});

const theme = record({
  ...Object.fromEntries(THEME_COMPONENTS.map((name) => [name, colors])),
  frame_unselected: optional(colors),
  players: list(integer),
} as unknown as Fields<Theme>);

const plugin = record<PluginReference>({ url: text, configuration: dictionary(text), mayExec: optional(oneOf(true)) });

const segment = record<Segment>({
  kind: oneOf(...SEGMENT_KINDS),
  label: optional(text),
  maxWidth: optional(integer),
  format: optional(text),
  line: optional(text),
  interval: optional(integer),
  followDirectory: optional(flag),
});

export const configLayer: Shape<ConfigLayer> = record<ConfigLayer>({
  options: optional(options),
  keyEdits: optional(list(keyEdit)),
  userModes: optional(dictionary(record<ModeDeclaration>({ name: text, oneKey: flag, bind: bindings }))),
  themes: optional(dictionary(theme)),
  folderThemes: optional(dictionary(theme)),
  aliases: optional(dictionary(plugin)),
  loadPlugins: optional(list(plugin)),
  eventCommands: optional(list(record<EventCommand>({ event: text, command: text, when: dictionary(text) }))),
  env: optional(dictionary(text)),
  segments: optional(list(segment)),
  ui: optional(record<Partial<UiConfig>>({ roundedCorners: optional(flag), hideSessionName: optional(flag) })),
  webClient: optional(
    record<Partial<WebClientConfig>>({
      font: optional(text),
      fontSize: optional(number),
      cursorBlink: optional(flag),
      cursorStyle: optional(text),
      cursorInactiveStyle: optional(text),
      macOptionIsMeta: optional(flag),
      baseUrl: optional(text),
      theme: optional(dictionary(integer)),
    }),
  ),
  layoutFolder: optional(text),
});

export const savedConfig: Shape<Saved> = record<Saved>({
  layer: configLayer,
  warnings: list(text),
  watch: list(text),
  stamps: list(text),
});

export const configSource: Shape<ConfigSource> = record<ConfigSource>({
  place: record<ConfigPlace>({ configFile: optional(text), configFolder: optional(text), clean: optional(flag) }),
  cwd: text,
  flags: options,
});
