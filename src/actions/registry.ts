import { invalid } from "../protocol/errors.ts";
import { nearestHint } from "../protocol/nearest.ts";
import * as activity from "./activity.ts";
import * as arranging from "./arranging.ts";
import * as copyMode from "./copy-mode.ts";
import * as copying from "./copying.ts";
import type { Action } from "./define.ts";
import * as editing from "./editing.ts";
import * as events from "./events.ts";
import * as floating from "./floating.ts";
import * as focus from "./focus.ts";
import * as groups from "./groups.ts";
import * as input from "./input.ts";
import * as layouts from "./layouts.ts";
import * as mobile from "./mobile.ts";
import * as naming from "./naming.ts";
import * as nesting from "./nesting.ts";
import * as opening from "./opening.ts";
import * as pipes from "./pipes.ts";
import * as plugins from "./plugins.ts";
import * as pointer from "./pointer.ts";
import * as prompts from "./prompts.ts";
import * as queries from "./queries.ts";
import * as saving from "./saving.ts";
import * as scrollback from "./scrollback.ts";
import * as searching from "./searching.ts";
import * as session from "./session.ts";
import * as settings from "./settings.ts";
import * as sharing from "./sharing.ts";
import * as tabs from "./tabs.ts";
import * as waiting from "./waiting.ts";

/** A topic's file exports actions and nothing else. */
const TOPICS: readonly Record<string, Action>[] = [
  activity,
  arranging,
  copying,
  copyMode,
  editing,
  events,
  floating,
  focus,
  groups,
  input,
  layouts,
  mobile,
  naming,
  nesting,
  opening,
  pipes,
  plugins,
  pointer,
  prompts,
  queries,
  saving,
  scrollback,
  searching,
  session,
  settings,
  sharing,
  tabs,
  waiting,
];

export const ACTIONS: ReadonlyMap<string, Action> = new Map(
  TOPICS.flatMap((topic) => Object.values(topic)).map((action) => [action.name, action]),
);

export function requireAction(name: string): Action {
  const action = ACTIONS.get(name);
  if (action) return action;
  const hint = nearestHint(name, ACTIONS.keys()) ?? "Run `girih action --help` to see them all.";
  throw invalid(`There is no action named ${JSON.stringify(name)}.`, hint);
}
