// What girih knows of a coding agent. `bundled/` has girih's own declarations, and `agents.kdl` the user's.

import type { ReportedState } from "../../protocol/info.ts";
import type { Pattern } from "../kdl/pattern.ts";
import type { ScreenAnswer, TurnFormat } from "./answers.ts";
import type { InstallDeclaration } from "./install/declaration.ts";
import type { Resume } from "./resume.ts";

/** Tests of what a pane shows, all of which must hold. Rows lose the blanks at their ends, and are never joined. */
export interface Conditions {
  title?: Pattern;
  /** The visible rows, without the blank ones at the end. */
  screen?: Pattern;
  /** The rows above the cursor's, without the blank ones at the end. */
  above?: Pattern;
  /** The rows below the cursor's, without the blank ones at the end. */
  below?: Pattern;
  /** Limits `screen` and `above` to their last rows, and `below` to its first. */
  lines?: number;
  cursorLine?: Pattern;
  /** The cursor's row up to the cursor. */
  beforeCursor?: Pattern;
  /** The cursor's row with its dim text blanked, which is how placeholders and suggestions are drawn. */
  undimmed?: Pattern;
  cursorVisible?: boolean;
  /** The state that the program's last progress report (OSC 9;4) gave. */
  progress?: ReportedState;
}

export interface AgentRule extends Conditions {
  /** `unknown` ends the search: the screen is one that proves nothing. */
  state: ReportedState | "unknown";
  /** What it recognises, as `agent explain` says it. */
  name?: string;
  /** All of these must hold too. */
  also?: readonly Conditions[];
  /** One of these must hold too. */
  either?: readonly Conditions[];
  /** None of these may hold. */
  unless?: readonly Conditions[];
  /** Finds `state_message` in the screen: the first group of its last match. Without it, the last question is taken. */
  message?: Pattern;
  /** How long this must stand to be the agent's first `idle`, if the agent shows the same screen as it starts. */
  firstIdleMs?: number;
}

export interface AgentDeclaration {
  /** The word by which commands name it. */
  kind: string;
  /** Its name for people. */
  label?: string;
  /** The names of its program, its script or its process title. The first is the command that starts it. */
  commands?: readonly string[];
  /** Its npm or Python packages. A program whose path goes through one is this agent, whatever the file's name. */
  packages?: readonly string[];
  /** The first that matches gives its state. */
  rules?: readonly AgentRule[];
  /** Its input box holds text that has not been submitted, if any of these holds. */
  draft?: readonly Conditions[];
  /** It reads plain lines. Other agents turn bracketed paste on when they take input, and are never idle without it. */
  lineInput?: boolean;
  resume?: Resume;
  /** How its transcript tells of a turn. */
  turns?: TurnFormat;
  screenAnswer?: ScreenAnswer;
  /** What `agent install` sets up. */
  install?: InstallDeclaration;
}

export type Resumable = AgentDeclaration & { resume: Resume };

export function isResumable(agent: AgentDeclaration): agent is Resumable {
  return agent.resume !== undefined;
}

export function labelOf({ kind, label }: AgentDeclaration): string {
  return label ?? kind;
}

export function commandsOf({ kind, commands }: AgentDeclaration): readonly string[] {
  return commands ?? [kind];
}
