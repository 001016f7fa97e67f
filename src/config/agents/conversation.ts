/** What is known of the conversation of a pane's agent. It is saved with the pane, and holds none of its text. */
export interface Conversation {
  /** The agent's kind. */
  agent: string;
  /** Unset if it is not certain. */
  id?: string;
  /** The transcript or the database that holds it, if that has been found. */
  file?: string;
  /** The directory that the agent works in. */
  folder?: string;
  /** Nothing has been said in it. */
  isEmpty?: boolean;
  /** The agent's process group, and when it started in milliseconds since the epoch. */
  job?: number;
  startedAt?: number;
  /** The typed command is an alias or a function that passes its words on to the agent. */
  isAlias?: boolean;
  /** The agent answers one prompt and exits. */
  runsOnce?: boolean;
  /** The user has ended the agent. */
  wasQuit?: boolean;
  /** The pane's command is to resume it, and the agent has not been ready yet. */
  isResuming?: boolean;
}
