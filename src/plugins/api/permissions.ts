/** What each permission allows, as the prompt words it. They are in the order of their numbers on the wire. */
export const PERMISSIONS = {
  ReadApplicationState: "See the session: its tabs, panes and modes",
  ChangeApplicationState: "Change the session: its tabs, panes and modes",
  OpenFiles: "Open files in your editor",
  RunCommands: "Run any command, as you",
  OpenTerminalsOrPlugins: "Open terminals and other plugins",
  WriteToStdin: "Type into panes, as you",
  WebAccess: "Make web requests",
  ReadCliPipes: "Control and answer pipes from the command line",
  MessageAndLaunchOtherPlugins: "Start other plugins and send them messages",
  Reconfigure: "Change your config and keys",
  FullHdAccess: "Read and write all your files",
  StartWebServer: "Control the web server and its tokens",
  InterceptInput: "See and take all that you type",
  ReadPaneContents: "Read the text of panes",
  RunActionsAsUser: "Run any action, as you",
  WriteToClipboard: "Write to your clipboard",
  ReadSessionEnvironmentVariables: "Read the session's environment variables",
} as const;

export type Permission = keyof typeof PERMISSIONS;

export const PERMISSION_NAMES = Object.keys(PERMISSIONS) as readonly Permission[];

/** What a plugin's pane asks of the user. */
export interface PermissionPrompt {
  location: string;
  permissions: readonly Permission[];
  hasFocus: boolean;
}
