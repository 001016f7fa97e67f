import type { ActionCall } from "../../../protocol/action-call.ts";
import { switchTo } from "../../kit/shortcuts.ts";

export interface Note {
  title: string;
  text: string;
  /** The client's own keys for it are shown. */
  action?: ActionCall;
  command?: string;
}

function opens(url: string): ActionCall {
  return { name: "launch-or-focus-plugin", args: { url } };
}

export const RELEASE_NOTES: readonly Note[] = [
  {
    title: "Your Zellij files work as they are",
    text: "girih reads the same config, layouts and themes, has the same keys and command line, and runs its plugins.",
  },
  {
    title: "Shells outlive the server",
    text: "After a crash or an upgrade, the programs in your panes are still running.",
    command: "girih upgrade-session NAME",
  },
  {
    title: "A command palette",
    text: "Find any action or binding by a few letters, and see its keys.",
    action: opens("command-palette"),
  },
  { title: "Copying by keyboard", text: "Select anywhere in the scrollback with vi's keys.", action: switchTo("copy") },
  {
    title: "Made for scripts and agents",
    text: "An action has finished when its command returns, and the exit status says how it went.",
    command: "girih action --help",
  },
];

export const TIPS: readonly Note[] = [
  {
    title: "Forgotten a key?",
    text: "The command palette lists everything that girih can do, with the keys for it.",
    action: opens("command-palette"),
  },
  {
    title: "Give keys back to your programs",
    text: "With the unlock-first preset, your shell and editor keep their Ctrl keys until you unlock.",
    action: opens("configuration"),
  },
  {
    title: "Lock by itself",
    text: "Name some programs in the config, and girih locks its keys while one of them has the focus.",
    command: 'autolock "vim" "nvim" "hx"',
  },
  {
    title: "Go to the pane that needs you",
    text: "When a program in another pane waits for an answer or wants attention, one key takes you there.",
    action: { name: "focus-next-attention" },
  },
  {
    title: "See every agent",
    text: "The sidebar lists the agents of all your sessions, and lets you answer one without leaving your pane.",
    action: { name: "toggle-sidebar" },
  },
  {
    title: "Copy without the mouse",
    text: "Copy mode puts a cursor in the scrollback: v starts a selection and y copies it.",
    action: switchTo("copy"),
  },
  {
    title: "A scratch pane",
    text: "Floating panes go on running while they are hidden, and come back as you left them.",
    action: { name: "toggle-floating-panes" },
  },
  {
    title: "A command in a pane of its own",
    text: "The pane stays when the command ends, shows its exit status, and runs it again on Enter.",
    command: "girih run -- npm test",
  },
  {
    title: "Scrollback in your editor",
    text: "Open all that a pane has printed in $EDITOR, to search it or save it.",
    action: { name: "edit-scrollback" },
  },
  {
    title: "Sessions come back",
    text: "A session that has ended keeps its tabs, panes and folders. Choose it in the session manager.",
    action: opens("session-manager"),
  },
  {
    title: "Check your config",
    text: "Every setting that would be ignored is named, with its line and the nearest valid spelling.",
    command: "girih setup --check",
  },
];
