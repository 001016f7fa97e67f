import { invalid } from "../base/errors.ts";
import { nearestHint } from "../base/nearest.ts";
import type { Action } from "./core/define.ts";
import { tmuxHint } from "./tmux-names.ts";
import * as activity from "./topics/activity.ts";
import * as agents from "./topics/agents.ts";
import * as arranging from "./topics/arranging.ts";
import * as attention from "./topics/attention.ts";
import * as bars from "./topics/bars.ts";
import * as buffers from "./topics/buffers.ts";
import * as conversations from "./topics/conversations.ts";
import * as copyMode from "./topics/copy-mode.ts";
import * as copying from "./topics/copying.ts";
import * as editing from "./topics/editing.ts";
import * as events from "./topics/events.ts";
import * as exec from "./topics/exec.ts";
import * as finding from "./topics/finding.ts";
import * as floating from "./topics/floating.ts";
import * as focus from "./topics/focus.ts";
import * as groups from "./topics/groups.ts";
import * as hints from "./topics/hints.ts";
import * as input from "./topics/input.ts";
import * as keys from "./topics/keys.ts";
import * as layouts from "./topics/layouts.ts";
import * as mobile from "./topics/mobile.ts";
import * as naming from "./topics/naming.ts";
import * as nesting from "./topics/nesting.ts";
import * as opening from "./topics/opening.ts";
import * as panePipes from "./topics/pane-pipes.ts";
import * as pipes from "./topics/pipes.ts";
import * as plugins from "./topics/plugins.ts";
import * as pointer from "./topics/pointer.ts";
import * as popups from "./topics/popups.ts";
import * as prompts from "./topics/prompts.ts";
import * as queries from "./topics/queries.ts";
import * as saving from "./topics/saving.ts";
import * as scrollback from "./topics/scrollback.ts";
import * as searching from "./topics/searching.ts";
import * as session from "./topics/session.ts";
import * as settings from "./topics/settings.ts";
import * as sharing from "./topics/sharing.ts";
import * as sidebar from "./topics/sidebar.ts";
import * as tabs from "./topics/tabs.ts";
import * as tmux from "./topics/tmux.ts";
import * as transfers from "./topics/transfers.ts";
import * as waiting from "./topics/waiting.ts";
import * as worktrees from "./topics/worktrees.ts";

/** A topic's file exports actions and nothing else. */
const TOPICS: readonly Record<string, Action>[] = [
  activity,
  agents,
  arranging,
  attention,
  bars,
  buffers,
  conversations,
  copying,
  copyMode,
  editing,
  events,
  exec,
  finding,
  floating,
  focus,
  groups,
  hints,
  input,
  keys,
  layouts,
  mobile,
  naming,
  nesting,
  opening,
  panePipes,
  pipes,
  plugins,
  pointer,
  popups,
  prompts,
  queries,
  saving,
  scrollback,
  searching,
  session,
  settings,
  sharing,
  sidebar,
  tabs,
  tmux,
  transfers,
  waiting,
  worktrees,
];

export const ACTIONS: ReadonlyMap<string, Action> = new Map(
  TOPICS.flatMap((topic) => Object.values(topic)).map((action) => [action.name, action]),
);

export function requireAction(name: string): Action {
  const action = ACTIONS.get(name);
  if (action) return action;
  const hint = tmuxHint(name) ?? nearestHint(name, ACTIONS.keys()) ?? "Run `girih action --help` to see them all.";
  throw invalid(`There is no action named ${JSON.stringify(name)}.`, hint);
}
