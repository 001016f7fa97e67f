// What `agent status`, `agent install` and `agent uninstall` give as JSON.

export type PartSetup = {
  /** `custom` is something of the user's own in that place, which is left alone. `unavailable` cannot be added yet. */
  state: "installed" | "outdated" | "missing" | "custom" | "unavailable" | "unreadable";
  path: string;
  error?: string;
};

/** A part that the agent does not support is null. */
export type AgentSetup = {
  agent: string;
  /** Its program is on the PATH, or its folder of settings exists. */
  found: boolean;
  hooks: PartSetup | null;
  mcp: PartSetup | null;
  skill: PartSetup | null;
};

export type AgentChanges = {
  /** False if the changes were only worked out. */
  applied: boolean;
  /** The kinds that were looked at. */
  agents: string[];
  changes: { agent: string; path: string; diff: string }[];
  /** What the user should know once the changes are made. */
  notes: string[];
};
