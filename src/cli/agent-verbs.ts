// The verbs of `girih agent` that need no session. Every action named `agent-VERB` is a verb too.

import type { Command } from "./command.ts";

export const AGENT_VERBS: readonly Command[] = [];
