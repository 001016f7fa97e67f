import {
  launching,
  MESSAGE_PLUGIN,
  MESSAGE_PLUGIN_ID,
  NEW_TAB,
  OVERRIDE_LAYOUT,
  RUN,
  SWITCH_SESSION,
} from "./block-forms.ts";
import { kebabCase } from "./names.ts";
import {
  BYTES,
  EDIT_SCROLLBACK,
  type Form,
  FRAME_STYLE,
  IGNORED,
  MODE,
  NEW_PANE,
  NOTHING,
  RESIZE,
  TAB_ID,
  TAB_INDEX,
  text,
  word,
} from "./simple-forms.ts";

const OWN_SEARCH_OPTIONS = ["regex"];

const FORMS: readonly (readonly [Form, names: string])[] = [
  [NOTHING, "Quit Detach FocusHostSession FocusGuestSession ToggleHostFullscreen ToggleMouseMode"],
  [NOTHING, "SetDarkTheme SetLightTheme ToggleTheme Confirm Deny NoOp"],
  [NOTHING, "FocusNextPane FocusPreviousPane FocusLastPane SwitchFocus CloseFocus Clear UndoRenamePane"],
  [NOTHING, "ToggleFocusFullscreen ToggleFocusNoUiFullscreen TogglePaneFrames"],
  [NOTHING, "ToggleFloatingPanes TogglePaneEmbedOrFloating"],
  [NOTHING, "GoToNextTab GoToPreviousTab ToggleTab CloseTab UndoRenameTab ToggleActiveSyncTab"],
  [NOTHING, "ScrollUp ScrollDown PageScrollUp PageScrollDown HalfPageScrollUp HalfPageScrollDown"],
  [NOTHING, "ScrollToTop ScrollToBottom ScrollToPreviousPrompt ScrollToNextPrompt"],
  [NOTHING, "SelectCommandAtScrollPosition CopyLastCommandOutput Copy"],
  [IGNORED, "DumpLayout TogglePanePinned TogglePaneInGroup ToggleGroupMarking MovePaneBackwards"],
  [IGNORED, "PreviousSwapLayout NextSwapLayout BreakPane BreakPaneLeft BreakPaneRight"],
  [MODE, "SwitchToMode"],
  [BYTES, "Write TabNameInput PaneNameInput SearchInput"],
  [text("text"), "WriteChars"],
  [text("path"), "DumpScreen"],
  [text("name"), "RenameSession"],
  [word("direction"), "MoveFocus MoveFocusOrTab MovePane MoveTab Search"],
  [word("option", OWN_SEARCH_OPTIONS), "SearchToggleOption"],
  [FRAME_STYLE, "SetPaneFrameStyle"],
  [NEW_PANE, "NewPane"],
  [RESIZE, "Resize"],
  [TAB_INDEX, "GoToTab"],
  [TAB_ID, "ShowFloatingPanes HideFloatingPanes"],
  [EDIT_SCROLLBACK, "EditScrollback"],
  [SWITCH_SESSION, "SwitchSession"],
  [NEW_TAB, "NewTab"],
  [OVERRIDE_LAYOUT, "OverrideLayout"],
  [RUN, "Run"],
  [launching(), "LaunchPlugin"],
  [launching("moveToFocusedTab"), "LaunchOrFocusPlugin"],
  [MESSAGE_PLUGIN, "MessagePlugin"],
  [MESSAGE_PLUGIN_ID, "MessagePluginId"],
];

/** The rest have the same name in a binding as on the command line. */
const RENAMED: Readonly<Record<string, string>> = {
  SwitchToMode: "switch-mode",
  CloseFocus: "close-pane",
  ToggleFocusFullscreen: "toggle-fullscreen",
  ToggleFocusNoUiFullscreen: "toggle-no-ui-fullscreen",
  MessagePlugin: "pipe",
  MessagePluginId: "pipe",
};

export interface ZellijAction {
  /** The name of our action. */
  action: string;
  form: Form;
}

let table: ReadonlyMap<string, ZellijAction> | undefined;

/** Every action that Zellij lets a key be bound to, by the name that it has there. */
export function zellijActions(): ReadonlyMap<string, ZellijAction> {
  table ??= new Map(
    FORMS.flatMap(([form, names]) =>
      names.split(" ").map((name) => [name, { action: RENAMED[name] ?? kebabCase(name), form }]),
    ),
  );
  return table;
}
