import { invalid } from "../../base/errors.ts";
import { cleanAttribute, cleanLabel, PANE_ATTRIBUTES, parsePaneColor } from "../../config/layouts/pane-attributes.ts";
import { writeLayout } from "../../config/layouts/write.ts";
import { activeTab, requirePane } from "../../session/lookup.ts";
import { overrideLayout, terminalsLostTo } from "../../session/panes/override.ts";
import { layoutOf, withCommonFolder } from "../../session/panes/to-layout.ts";
import { arg, expected } from "../core/arg.ts";
import { LAYOUT_ARGS, layoutStart, REQUIRED_PANE, withLayout } from "../core/common.ts";
import { defineAction } from "../core/define.ts";
import { confirmClosing, refuseStrayTarget } from "../core/safeguards.ts";
import { callersPane } from "../core/targets.ts";

export const dumpLayout = defineAction({
  name: "dump-layout",
  summary: "Print the session as a layout.",
  readOnly: true,
  run: ({ session, client }) => writeLayout(withCommonFolder(layoutOf(session, client))),
  print: (text) => text.trimEnd(),
});

export const overrideLayoutAction = defineAction({
  name: "override-layout",
  summary: "Apply a layout to the session. Running panes that it names are kept, and the others are closed.",
  args: {
    ...LAYOUT_ARGS,
    layout: { ...LAYOUT_ARGS.layout, short: undefined, positional: true },
    retainExistingTerminalPanes: arg.flag({ help: "Keep the terminals that it has no place for" }),
    retainExistingPluginPanes: arg.flag({ help: "Keep the plugins that it has no place for, other than bars" }),
    applyOnlyToActiveTab: arg.flag({ help: "Apply its first tab to the active tab, and leave the other tabs alone" }),
    cwd: arg.path({ help: "The directory to start in, in place of the layout's" }),
    name: arg.text({ help: "A name for its first tab" }),
  },
  run(context, args) {
    // A key that names no layout means the default one. A script that names none has made a mistake.
    if (context.caller && args.layout === undefined && args.layoutString === undefined) {
      throw invalid("LAYOUT or --layout-string is required.");
    }
    const usual = args.layoutString === undefined ? context.client.config.options.default_layout : undefined;
    return withLayout(context, { ...args, layout: args.layout ?? usual }, (current, layout) => {
      const first = layout.tabs[0]!;
      const tabs = layout.tabs.with(0, {
        ...first,
        name: args.name === undefined ? first.name : cleanLabel(args.name),
      });
      const { session, client } = current;
      const laid = { ...layout, tabs, cwd: args.cwd ?? layout.cwd };
      const how = {
        start: layoutStart(current),
        retainTerminals: args.retainExistingTerminalPanes === true,
        retainPlugins: args.retainExistingPluginPanes === true,
        activeTabOnly: args.applyOnlyToActiveTab === true,
      };
      if (how.activeTabOnly && !how.retainTerminals) refuseStrayTarget(current, args, activeTab(session, client));
      confirmClosing(current, terminalsLostTo(session, client, laid, how), "Close what the layout has no place for?");
      overrideLayout(session, client, laid, how);
    });
  },
});

export const togglePaneBorderless = defineAction({
  name: "toggle-pane-borderless",
  summary: "Take a pane's frame and title away, or give them back.",
  target: "pane",
  args: REQUIRED_PANE,
  run({ pane }) {
    pane.attributes.borderless = !pane.attributes.borderless;
  },
});

export const setPaneBorderless = defineAction({
  name: "set-pane-borderless",
  summary: "Say whether a pane has a frame and title.",
  target: "pane",
  args: { ...REQUIRED_PANE, borderless: arg.flag({ short: "b", help: "Take them away; without this, they return" }) },
  run({ pane }, { borderless }) {
    pane.attributes.borderless = borderless === true;
  },
});

const colorArg = arg.custom("one", "COLOR", (value) =>
  typeof value === "string" && parsePaneColor(value) !== undefined ? value : expected("#rrggbb or rgb:rr/gg/bb"),
);

export const setPaneColor = defineAction({
  name: "set-pane-color",
  summary: "Set a pane's default colours.",
  args: {
    paneId: arg.paneId({ short: "p", help: "The pane to act on, in place of the calling one" }),
    fg: colorArg({ help: PANE_ATTRIBUTES.default_fg.help }),
    bg: colorArg({ help: PANE_ATTRIBUTES.default_bg.help }),
    reset: arg.flag({ excludes: ["fg", "bg"], help: "Go back to the terminal's colours" }),
  },
  run({ session, caller }, { paneId = callersPane(caller), fg, bg, reset }) {
    if (!fg && !bg && !reset) throw invalid("One of --fg, --bg and --reset is required.");
    const { attributes } = requirePane(session, paneId);
    if (fg || reset) attributes.default_fg = fg;
    if (bg || reset) attributes.default_bg = bg;
  },
});

export const setPanePurpose = defineAction({
  name: "set-pane-purpose",
  summary: "Give a pane a label by which scripts find it.",
  target: "pane",
  args: {
    purpose: arg.text({ positional: true, help: PANE_ATTRIBUTES.purpose.help }),
    clear: arg.flag({ excludes: ["purpose"], help: "Leave it with none" }),
  },
  run({ pane }, { purpose, clear }) {
    if (purpose === undefined && !clear) throw invalid("PURPOSE or --clear is required.");
    pane.attributes.purpose = cleanAttribute("purpose", purpose);
  },
});
