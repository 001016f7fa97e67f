import { UserError } from "../../../base/errors.ts";
import { andThen, type Eventual } from "../../../base/eventual.ts";
import type { PaneSpec } from "../../../config/layouts/layout.ts";
import {
  deleteLayout,
  existingLayoutPath,
  layoutText,
  parseLayout,
  renameLayout,
  saveLayout,
} from "../../../config/layouts/store.ts";
import { writeLayout } from "../../../config/layouts/write.ts";
import { withVariables } from "../../../os/process/variables.ts";
import { bool, list, message, only, optional, text, uint } from "../../../protocol/shape.ts";
import { layoutOf, specOf, tabSpecOf, withCommonFolder } from "../../../session/panes/to-layout.ts";
import { inLayoutFolder, layoutArgs, layoutFolder } from "../../host/layout-store.ts";
import { defineCommand, orError, type PluginContext } from "../define.ts";
import { CustomMessage } from "../events/own.ts";
import { ActionComplete } from "../events/state.ts";
import { type LayoutInfo, layoutError, layoutInfo, layoutMetadata, metadataOf } from "../layout.ts";
import { succeeded } from "../outcome.ts";
import { pairs } from "../shapes.ts";
import { openEditor } from "./launching.ts";

const tabIds = { value: only(1, list(uint)) };

function openTabs(context: PluginContext, layout: LayoutInfo): Eventual<number[]> {
  return andThen(
    andThen(layoutArgs(context, layout), (args) => context.act("new-tab", args)),
    (opened) => {
      const first = (opened as { tab_id: number }).tab_id;
      return context.session.tabs.map(({ id }) => id).filter((id) => id >= first);
    },
  );
}

export const NewTabsWithLayout = defineCommand({
  summary: "Open the tabs of a layout that is written out, and return their ids.",
  permission: "ChangeApplicationState",
  payload: text,
  reply: tabIds,
  run: (context, name) => openTabs(context, { name, source: "stringified" }),
});

export const NewTabsWithLayoutInfo = defineCommand({
  summary: "Open the tabs of a layout, and return their ids.",
  permission: "ChangeApplicationState",
  payload: only(1, layoutInfo),
  reply: tabIds,
  run: openTabs,
});

export const OverrideLayout = defineCommand({
  summary: "Apply a layout to the session. Panes that it has no place for are closed, unless you ask to keep them.",
  permission: "ChangeApplicationState",
  payload: message({
    layout: [1, layoutInfo],
    context: [2, optional(pairs)],
    keepTerminals: [3, optional(bool)],
    keepPlugins: [4, optional(bool)],
    activeTabOnly: [5, optional(bool)],
  }),
  async run(context, payload) {
    const args = {
      ...(await layoutArgs(context, payload.layout)),
      retainExistingTerminalPanes: payload.keepTerminals === true,
      retainExistingPluginPanes: payload.keepPlugins === true,
      applyOnlyToActiveTab: payload.activeTabOnly === true,
    };
    const action = { name: "override-layout", args };
    return andThen(context.act(action.name, args), () =>
      context.send(ActionComplete, { action, context: payload.context ?? {} }),
    );
  },
});

export const NextSwapLayout = defineCommand({
  summary: "Arrange the active tab by its next swap layout.",
  permission: "ChangeApplicationState",
  run: (context) => context.act("next-swap-layout"),
});

export const PreviousSwapLayout = defineCommand({
  summary: "Arrange the active tab by its previous swap layout.",
  permission: "ChangeApplicationState",
  run: (context) => context.act("previous-swap-layout"),
});

export const SaveLayout = defineCommand({
  summary: "Write a layout to the layout folder. One that does not load is refused.",
  permission: "ChangeApplicationState",
  payload: message({ name: [1, text], layout: [2, text], overwrite: [3, optional(bool)] }),
  reply: succeeded,
  run: (context, { name, layout, overwrite = false }) => inLayoutFolder(context, saveLayout, name, layout, overwrite),
});

export const DeleteLayout = defineCommand({
  summary: "Delete a layout, and its swap file, from the layout folder.",
  permission: "ChangeApplicationState",
  payload: only(1, text),
  reply: succeeded,
  run: (context, name) => inLayoutFolder(context, deleteLayout, name),
});

export const RenameLayout = defineCommand({
  summary: "Give a layout in the layout folder a name that is free.",
  permission: "ChangeApplicationState",
  payload: message({ name: [1, text], newName: [2, text] }),
  reply: succeeded,
  run: (context, { name, newName }) => inLayoutFolder(context, renameLayout, name, newName),
});

export const EditLayout = defineCommand({
  summary: "Open a layout of the layout folder in the editor, in place of the focused pane.",
  permission: "ChangeApplicationState",
  payload: message({ name: [1, text], context: [2, optional(pairs)] }),
  reply: succeeded,
  async run(context, { name, context: tag }) {
    const file = await inLayoutFolder(context, existingLayoutPath, name);
    return openEditor(context, file, { inPlace: true }, tag);
  },
});

export const GetLayoutDir = defineCommand({
  summary: "Get the folder in which the user's layouts are kept.",
  permission: "ReadApplicationState",
  reply: { value: only(1, text) },
  run: layoutFolder,
});

export const DumpLayout = defineCommand({
  summary: "Get the text of a layout in the layout folder, or of a built-in one.",
  permission: "ReadApplicationState",
  payload: only(1, text),
  reply: orError(text),
  run: (context, name) => inLayoutFolder(context, layoutText, name),
});

export const DumpSessionLayout = defineCommand({
  summary: "Get the session, or one tab of it, as a layout. The plugin's own pane is left out if it floats.",
  permission: "ReadApplicationState",
  payload: optional(message({ tabId: [1, optional(uint)] })),
  reply: { value: message({ layout: [1, text], metadata: [3, layoutMetadata] }), refusal: only(2, text) },
  run(context, payload) {
    const tabId = payload?.tabId;
    const { session, client } = context;
    const wanted = session.tabs.filter(({ id }) => tabId === undefined || id === tabId);
    if (wanted.length === 0) throw new UserError({ code: "not_found", message: `There is no tab with id ${tabId}.` });
    const own: PaneSpec = specOf(session, context.pane);
    const tabs = wanted.map((tab) => {
      const spec = tabSpecOf(session, client, tab, (pane) => (pane === context.pane ? own : specOf(session, pane)));
      return { ...spec, floating: spec.floating.filter((pane) => pane !== own) };
    });
    const dumped = withCommonFolder({ ...layoutOf(session, client), tabs });
    const layout = writeLayout(dumped);
    // Plugins from before the command had a reply wait for this.
    context.send(CustomMessage, { name: "session_layout", payload: layout });
    return { layout, metadata: metadataOf(dumped) };
  },
});

export const ParseLayout = defineCommand({
  summary: "Describe the tabs and panes of a layout, or say why it does not load.",
  permission: "ReadApplicationState",
  payload: only(1, text),
  reply: { value: only(1, layoutMetadata), refusal: only(2, layoutError) },
  run: ({ session }, layout) => metadataOf(withVariables(session.defaults.variables, () => parseLayout(layout))),
});
