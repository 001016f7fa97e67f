// The agents that girih knows by itself. Their patterns run in JavaScript's own engine, so none may have a repetition
// inside another. They keep to what RE2 can say too, so that each can be printed for a user to start from: no
// lookaround, but for `(?![^])` and `(?<![^])`, which are the end and the start of the text.

import type { AgentDeclaration } from "../declaration.ts";
import { claude } from "./claude.ts";
import { cline } from "./cline.ts";
import { codex } from "./codex.ts";
import { continueCli } from "./continue.ts";
import { copilot } from "./copilot.ts";
import { crush } from "./crush.ts";
import { gemini } from "./gemini.ts";
import { kilo } from "./kilo.ts";
import { opencode } from "./opencode.ts";
import { pi } from "./pi.ts";
import { qwen } from "./qwen.ts";
import { UNTRIED_AGENTS } from "./untried.ts";

/** Makes every RegExp in some data behave as a user's pattern does: by lines and by code points. */
function withPatternFlags<Data>(data: Data): Data {
  if (data instanceof RegExp) return new RegExp(data.source, data.ignoreCase ? "imu" : "mu") as Data;
  if (Array.isArray(data)) return data.map(withPatternFlags) as Data;
  if (typeof data !== "object" || data === null) return data;
  return Object.fromEntries(Object.entries(data).map(([key, value]) => [key, withPatternFlags(value)])) as Data;
}

export const BUNDLED_AGENTS: readonly AgentDeclaration[] = withPatternFlags([
  claude,
  codex,
  gemini,
  opencode,
  pi,
  qwen,
  copilot,
  kilo,
  crush,
  continueCli,
  cline,
  ...UNTRIED_AGENTS,
]);
