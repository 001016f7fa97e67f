import { invalid } from "../protocol/errors.ts";
import { nearestHint } from "../protocol/nearest.ts";
import * as arranging from "./arranging.ts";
import type { Action } from "./define.ts";
import * as floating from "./floating.ts";
import * as focus from "./focus.ts";
import * as input from "./input.ts";
import * as naming from "./naming.ts";
import * as opening from "./opening.ts";
import * as queries from "./queries.ts";
import * as scrollback from "./scrollback.ts";
import * as session from "./session.ts";
import * as tabs from "./tabs.ts";

/** A topic's file exports actions and nothing else. */
const TOPICS: readonly Record<string, Action>[] = [
  arranging,
  floating,
  focus,
  input,
  naming,
  opening,
  queries,
  scrollback,
  session,
  tabs,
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
