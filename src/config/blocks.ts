// Reads a config's blocks other than keys and themes: plugins, env, ui and web_client.

import { nearestHint } from "../base/nearest.ts";
import type { PluginReference, UiConfig, WebClientConfig } from "./config.ts";
import { kdlError, quoted } from "./kdl/errors.ts";
import { defined, Fields, requireBlock, withoutNul } from "./kdl/fields.ts";
import { childNamed, firstValue, integerOf, type KdlNode, stringOf, valuesOf } from "./kdl/nodes.ts";
import { isPluginUrl, readExecGrant, readPluginConfiguration, readPluginUrl } from "./kdl/plugins.ts";
import type { Warnings } from "./kdl/warnings.ts";
import { optionalColor } from "./themes/read.ts";

const MAX_FONT_SIZE = 65_535;
const CURSOR_STYLES = ["block", "bar", "underline"];
const ANSI_NAMES = ["black", "red", "green", "yellow", "blue", "magenta", "cyan", "white"];
const WEB_COLORS = [
  "background",
  "foreground",
  "cursor",
  "cursor_accent",
  "selection_background",
  "selection_foreground",
  "selection_inactive_background",
  ...ANSI_NAMES,
  ...ANSI_NAMES.map((name) => `bright_${name}`),
];

export function readAliases(block: KdlNode, warnings: Warnings): Record<string, PluginReference> {
  const entries = (block.children ?? []).flatMap((node) => {
    const given = node.props.get("location") ?? firstValue(childNamed(node, "location"));
    const location = stringOf(given);
    if (!given || location === undefined) {
      warnings.add(node.at, `The alias ${quoted(node.name)} has no location="URL", and is ignored.`);
      return [];
    }
    if (!isPluginUrl(location)) {
      throw kdlError(
        given.at,
        `${quoted(location)} is not a plugin's URL.`,
        "One starts with zellij:, file: or https://.",
      );
    }
    return [
      [
        node.name,
        { url: readPluginUrl(location), configuration: readPluginConfiguration(node), ...readExecGrant(node) },
      ],
    ];
  });
  return Object.fromEntries(entries);
}

export function readLoadPlugins(block: KdlNode): PluginReference[] {
  return (block.children ?? []).map((node) => {
    const configuration = readPluginConfiguration(node);
    return { url: readPluginUrl(node.name, configuration.cwd), configuration, ...readExecGrant(node) };
  });
}

export function readEnv(block: KdlNode, warnings: Warnings): Record<string, string> {
  const entries = requireBlock(block).map((node) => {
    const [given, extra] = valuesOf(node);
    const value = stringOf(given) ?? integerOf(given);
    if (!/^[^=\0]+$/.test(node.name)) throw kdlError(node.at, `${quoted(node.name)} cannot name a variable.`);
    if (!given || value === undefined) {
      throw kdlError((given ?? node).at, `The variable ${quoted(node.name)} takes a string or an integer.`);
    }
    if (extra) warnings.add(extra.at, "A variable takes one value, so the rest are ignored.");
    return [node.name, withoutNul(String(value), given.at)];
  });
  return Object.fromEntries(entries);
}

export function readUi(block: KdlNode, warnings: Warnings): Partial<UiConfig> {
  const frames = warnings.firstOfEach(block.children ?? [], ["pane_frames"], "a setting of ui").get("pane_frames");
  if (!frames) return {};
  const fields = new Fields(frames, warnings);
  const ui = { roundedCorners: fields.flag("rounded_corners"), hideSessionName: fields.flag("hide_session_name") };
  fields.warnOfOthers();
  return defined(ui);
}

function readCursorStyle(node: KdlNode | undefined, styles: readonly string[]): string | undefined {
  const given = firstValue(node);
  const style = stringOf(given) ?? "";
  if (!node || styles.includes(style)) return node && style;
  throw kdlError(
    (given ?? node).at,
    `${node.name} takes one of ${styles.map(quoted).join(", ")}.`,
    nearestHint(style, styles),
  );
}

function readWebTheme(node: KdlNode, warnings: Warnings): WebClientConfig["theme"] {
  const children = warnings.firstOfEach(node.children ?? [], WEB_COLORS, "a colour of the web client");
  const colors = [...children].map(([name, child]) => [name, optionalColor(child, warnings)]);
  return Object.fromEntries(colors.filter(([, color]) => color !== undefined));
}

export function readWebClient(block: KdlNode, warnings: Warnings): Partial<WebClientConfig> {
  const fields = new Fields(block, warnings);
  const theme = fields.child("theme");
  const web = {
    font: fields.text("font"),
    fontSize: fields.integer("font_size"),
    cursorBlink: fields.flag("cursor_blink"),
    cursorStyle: readCursorStyle(fields.child("cursor_style"), CURSOR_STYLES),
    cursorInactiveStyle: readCursorStyle(fields.child("cursor_inactive_style"), [
      ...CURSOR_STYLES,
      "outline",
      "no_style",
    ]),
    macOptionIsMeta: fields.flag("mac_option_is_meta"),
    baseUrl: fields.text("base_url"),
    theme: theme && readWebTheme(theme, warnings),
  };
  if (web.fontSize !== undefined && (web.fontSize < 1 || web.fontSize > MAX_FONT_SIZE)) {
    throw kdlError(firstValue(fields.child("font_size"))!.at, `font_size is from 1 to ${MAX_FONT_SIZE}.`);
  }
  fields.warnOfOthers();
  return defined(web);
}
