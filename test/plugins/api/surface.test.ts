import { expect, test } from "bun:test";
import { toJson } from "../../../src/plugins/api/check.ts";
import { PERMISSION_NAMES } from "../../../src/plugins/api/permissions.ts";
import { COMMANDS, EVENTS } from "../../../src/plugins/api/registry.ts";
import { COMMAND_NUMBERS, EVENT_NUMBERS } from "../../../src/plugins/zellij/numbers.ts";
import type { Description } from "../../../src/protocol/shape.ts";
import { startSession } from "../../support/index.ts";
import { Driver } from "../command-driver.ts";

/** Zellij 0.45's commands, by permission. A star marks those that reply. */
const ZELLIJ_COMMANDS = {
  none: `Subscribe Unsubscribe RequestPluginPermissions GetPluginIds* GetZellijVersion* SetTimeout SetSelectable
    ShowCursor SetSelfMouseSelectionSupport HideSelf ShowSelf CloseSelf PostMessageTo PostMessageToPlugin
    ScanHostFolder WatchFilesystem ReportCrash FocusPreviousPane FocusLastPane`,
  ReadApplicationState: `ListClients GetSessionList* GetPaneInfo* GetTabInfo* GetFocusedPaneInfo* GetPanePid* GetPaneCwd*
    GetPaneRunningCommand* DumpSessionLayout* DumpLayout* ParseLayout* GetLayoutDir* GenerateRandomName*
    SaveSession* CurrentSessionLastSavedTime*`,
  ChangeApplicationState: `NewTab* NewTabUnfocused* FocusOrCreateTab* SwitchTabTo SwitchTabToId GoToTab GoToTabWithId GoToTabName
    GoToNextTab GoToPreviousTab ToggleTab CloseFocusedTab CloseTabWithIndex CloseTabWithId RenameTab
    RenameTabWithId UndoRenameTab ToggleActiveTabSync BreakPanesToNewTab* BreakPanesToTabWithIndex*
    BreakPanesToTabWithId* NewPane FocusNextPane MoveFocus MoveFocusOrTab FocusTerminalPane FocusPluginPane
    CloseFocus CloseTerminalPane ClosePluginPane CloseMultiplePanes RenameTerminalPane RenamePluginPane
    UndoRenamePane HidePaneWithId ShowPaneWithId RerunCommandPane ReplacePaneWithExistingPane
    SendSigintToPaneId SendSigkillToPaneId GroupAndUngroupPanes HighlightAndUnhighlightPanes Resize
    ResizeWithDirection ResizePaneIdWithDirection MovePane MovePaneWithDirection MovePaneWithPaneId
    MovePaneWithPaneIdInDirection StackPanes ToggleFocusFullscreen ToggleFocusNoUiFullscreen
    TogglePaneIdFullscreen TogglePaneEmbedOrEject TogglePaneEmbedOrEjectForPaneId FloatMultiplePanes
    EmbedMultiplePanes ToggleFloatingPanes ShowFloatingPanes* HideFloatingPanes* SetFloatingPanePinned
    ChangeFloatingPanesCoordinates TogglePaneFrames SetPaneFrameStyle TogglePaneBorderless SetPaneBorderless
    SetPaneColor SetPaneRegexHighlights ClearPaneHighlights ScrollUp ScrollDown ScrollToTop ScrollToBottom
    PageScrollUp PageScrollDown ScrollUpInPaneId ScrollDownInPaneId ScrollToTopInPaneId
    ScrollToBottomInPaneId PageScrollUpInPaneId PageScrollDownInPaneId ClearScreen ClearScreenForPaneId
    EditScrollback EditScrollbackForPaneWithId NewTabsWithLayout* NewTabsWithLayoutInfo* OverrideLayout
    NextSwapLayout PreviousSwapLayout SaveLayout* DeleteLayout* RenameLayout* EditLayout* SwitchToMode
    Detach QuitZellij SwitchSession RenameSession FocusHostSession DisconnectOtherClients KillSessions
    KillSessionsAndReply* DeleteDeadSession DeleteDeadSessionAndReply* DeleteAllDeadSessions
    DeleteAllDeadSessionsAndReply* LoadNewPlugin ReloadPlugin SetSoftKeyboard`,
  OpenFiles: `OpenFile* OpenFileFloating* OpenFileInPlace* OpenFileNearPlugin* OpenFileFloatingNearPlugin*
    OpenFileInPlaceOfPlugin* OpenEditorPaneInNewTab* OpenEditPaneInPlaceOfPaneId*`,
  OpenTerminalsOrPlugins: `OpenTerminal* OpenTerminalFloating* OpenTerminalInPlace* OpenTerminalNearPlugin*
    OpenTerminalFloatingNearPlugin* OpenTerminalInPlaceOfPlugin* OpenTerminalPaneInPlaceOfPaneId*
    NewTiledPaneInTab* OpenPluginPaneInNewTab* OpenPluginPaneFloating* StartOrReloadPlugin`,
  RunCommands: `RunCommand ExecCmd OpenCommandPane* OpenCommandPaneFloating* OpenCommandInPlace*
    OpenCommandPaneBackground* OpenCommandPaneNearPlugin* OpenCommandPaneFloatingNearPlugin*
    OpenCommandPaneInPlaceOfPlugin* OpenCommandPaneInNewTab* OpenCommandPaneInPlaceOfPaneId*`,
  WriteToStdin: `Write WriteChars WriteToPaneId WriteCharsToPaneId`,
  ReadCliPipes: `BlockCliPipeInput UnblockCliPipeInput CliPipeOutput`,
  StartWebServer: `StartWebServer StopWebServer QueryWebServerStatus ShareCurrentSession StopSharingCurrentSession
    GenerateWebLoginToken* ListWebLoginTokens* RenameWebLoginToken* RevokeWebLoginToken*
    RevokeAllWebLoginTokens*`,
  Reconfigure: `Reconfigure RebindKeys`,
  FullHdAccess: `ChangeHostFolder ListWindowsVolumes`,
  InterceptInput: `InterceptKeyPresses ClearKeyPressesIntercepts`,
  WebAccess: `WebRequest`,
  MessageAndLaunchOtherPlugins: `MessageToPlugin`,
  ReadPaneContents: `GetPaneScrollback*`,
  RunActionsAsUser: `RunAction`,
  WriteToClipboard: `CopyToClipboard`,
  ReadSessionEnvironmentVariables: `GetSessionEnvironmentVariables*`,
};

const ZELLIJ_EVENTS = {
  none: `Key Mouse PastedText InterceptedKeyPress Visible Timer BeforeClose PermissionRequestResult CustomMessage
    FileSystemCreate FileSystemRead FileSystemUpdate FileSystemDelete HostFolderChanged
    FailedToChangeHostFolder RunCommandResult WebRequestResult ActionComplete ListClients
    FailedToStartWebServer InitialKeybinds ConfigWasWrittenToDisk HostTerminalThemeChanged`,
  ReadApplicationState: `ModeUpdate TabUpdate PaneUpdate SessionUpdate InputReceived CopyToClipboard SystemClipboardFailure
    CommandPaneOpened CommandPaneExited CommandPaneReRun EditPaneOpened EditPaneExited PaneClosed CwdChanged
    CommandChanged AvailableLayoutInfo FailedToWriteConfigToDisk PluginConfigurationChanged HighlightClicked
    SoftKeyboardVisibilityChanged HintText ActivePaneScroll`,
  StartWebServer: "WebServerStatus",
  ReadPaneContents: "PaneRenderReport",
  InterceptInput: "UserAction",
};

function rowsOf(table: Record<string, string>) {
  return Object.entries(table).flatMap(([permission, names]) =>
    names.split(/\s+/).map((name) => ({ name: name.replace("*", ""), permission, replies: name.endsWith("*") })),
  );
}

const byName = (a: { name: string }, b: { name: string }) => a.name.localeCompare(b.name);

test("the tables hold Zellij's 203 commands, 67 of which reply, and its 48 events", () => {
  expect(rowsOf(ZELLIJ_COMMANDS)).toHaveLength(203);
  expect(rowsOf(ZELLIJ_COMMANDS).filter(({ replies }) => replies)).toHaveLength(67);
  expect(rowsOf(ZELLIJ_EVENTS)).toHaveLength(48);
});

test.each([
  ["command", COMMANDS, COMMAND_NUMBERS, ZELLIJ_COMMANDS],
  ["event", EVENTS, EVENT_NUMBERS, ZELLIJ_EVENTS],
] as const)(
  "every %s of Zellij is declared with Zellij's permission and reply, and a number of its own",
  (_, all, numbers, table) => {
    const declared = [...all]
      .filter(([name]) => name in numbers)
      .map(([name, each]) => ({
        name,
        permission: String(each.permission ?? "none"),
        replies: "reply" in each && each.reply !== undefined,
      }));
    expect(declared.sort(byName)).toEqual(rowsOf(table).sort(byName));
    expect(new Set(Object.values(numbers).map((each) => each.number ?? each[0])).size).toBe(declared.length);
  },
);

/** That word is also a source that a layout can have. */
const SCALARS = { uint: 0, int: 0, float: 0, double: 0, bool: false, text: "file", bytes: [] };

/** The least that fits a shape. */
function sample(shape: Description): unknown {
  if (shape.kind === "optional") return undefined;
  if (shape.kind === "list") return [];
  if (shape.kind === "choice") return Object.values(shape.names)[0];
  if (shape.kind === "converted") return shape.read(sample(shape.inner) as never);
  if (shape.kind !== "message") return SCALARS[shape.kind];
  return Object.fromEntries(Object.entries(shape.fields).map(([name, [, field]]) => [name, sample(field)]));
}

const SAMPLES: Record<string, unknown> = { RunAction: { action: { name: "new-tab" } } };

test("each command that needs a permission is refused to a plugin that has all the others", async () => {
  await using mux = await startSession({ columns: 200, rows: 60 });
  const rows = rowsOf(ZELLIJ_COMMANDS).filter((row) => row.permission !== "none");
  const before = await mux.tabs();
  for (const [lacking, commands] of Map.groupBy(rows, ({ permission }) => permission)) {
    const driver = new Driver(
      mux,
      PERMISSION_NAMES.filter((name) => name !== lacking),
    );
    await driver.open("--floating", "--no-focus");
    for (const { name } of commands) {
      const { payload } = COMMANDS.get(name)!;
      const { refusal } = await driver.attempt(name, SAMPLES[name] ?? (payload && toJson(payload, sample(payload))));
      expect(refusal).toContain(`${name} needs the permission ${lacking}`);
    }
    await mux.action("close-pane", "--pane-id", driver.paneId);
  }
  expect(await mux.tabs()).toEqual(before);
}, 60_000);
