// The interfaces through which a session reaches processes, files and clients. The server implements them.

import type { Eventual } from "../base/eventual.ts";
import type { TextFeed } from "../base/text-feed.ts";
import type { LastTurn, TurnFormat } from "../config/agents/answers.ts";
import type { AgentDeclaration, AgentRule } from "../config/agents/declaration.ts";
import type { ConfigChange } from "../config/config.ts";
import type { Layout, LayoutSource } from "../config/layouts/layout.ts";
import type { StateRule } from "../config/state-rules/rules.ts";
import type { InputEvent } from "../input/decoder.ts";
import type { Key } from "../input/key.ts";
import type { MouseEvent } from "../input/mouse.ts";
import type { ColorReply } from "../input/reply.ts";
import type { Size } from "../layout/rect.ts";
import type { ActionCall } from "../protocol/action-call.ts";
import type { SessionEntry } from "../protocol/directory.ts";
import type { Ended, SwitchTarget } from "../protocol/messages.ts";
import type { NestingMessage } from "../protocol/nesting.ts";
import type { RuleSubject } from "./activity/rule-matching.ts";
import type { AgentScreen } from "./agents/agent-screen.ts";
import type { EventBus } from "./events/bus.ts";
import type { Client, Pane, PaneId, PipeState } from "./model.ts";
import type { ProcessInfo } from "./process-info.ts";
import type { Scheduler } from "./scheduler.ts";
import type { Echoer } from "./text/echo.ts";
import type { PaneScreen } from "./text/pane-screen.ts";
import type { BufferAccess } from "./text/paste-buffers.ts";

export type { ProcessInfo };

export interface ProcessSummary {
  /** Undefined if the system withholds them, as it may for another user's process. */
  argv: readonly string[] | undefined;
  /** Its first argument, or else its executable's name if that can be read. */
  name: string | undefined;
  /** Its process group. */
  job: number;
  /** The leader of its terminal's session. */
  leader: number;
  controlsJobs: boolean;
  /** Its standard output is a pipe or a socket. */
  isPiped: boolean;
  children: readonly number[];
}

/** The input of one run of a pane's program, while nothing else can write to it. Times are by `performance.now()`. */
export interface HeldInput {
  isRunning(): boolean;
  /** Throws if the program has ended. */
  write(bytes: Uint8Array): void;
  /** Resolves when all input has left the server. */
  written(): Promise<void>;
  /** The program has read all its input. */
  isRead(): boolean;
  /** The system gives the program whole lines. */
  readsLines(): boolean;
  /** When the pane was last sent input, by anyone. */
  sentAt(): number;
  printedAt(): number;
  /** It follows the pane to another session. */
  sleep(milliseconds: number): Promise<void>;
}

/** A line for a pane's shell to run. */
export interface LineRequest {
  line: string;
  keepsSequences: boolean;
  timeoutMs: number | undefined;
  signal: AbortSignal;
  /** Takes the next of its output. It returns a promise if the pane has to wait. */
  print(bytes: Uint8Array): Promise<void> | undefined;
}

export interface PipeMessage {
  source: { kind: "cli"; pipeId: string } | { kind: "plugin"; paneId: PaneId } | { kind: "key" };
  name: string;
  /** A pipe from the command line ends with a message that has none. */
  payload?: string | undefined;
  args: Readonly<Record<string, string>>;
  /** It was addressed to this plugin, not to all. */
  isPrivate: boolean;
}

/** The running plugins, as actions see them. */
export interface PluginControl {
  /** Starts and ends the instance of a client's modal. */
  start(pane: Pane, client: Client): void;
  stop(pane: Pane, client: Client): void;
  /**
   * Hands a message to a plugin's instances, or to one client's. It resolves when each has taken the message and drawn,
   * or has ended, and never rejects.
   */
  deliver(pane: Pane, message: PipeMessage, client?: Client): Promise<void>;
  /** Starts all of a plugin's instances afresh, from its file as it is now. */
  reload(pane: Pane): void;
  /** The next time that the plugin at a URL starts, no cached copy of it is used. */
  skipCache(url: string): void;
}

/** Runs a regular expression where it can hold nothing else up. */
export interface Matcher {
  /** The first of a text's lines that matches. It takes one text at a time, and rejects if that takes too long. */
  firstMatch(text: string): Promise<string | null>;
  stop(): void;
}

/** Gathers text of any length in a temporary file that only the user can read. */
export interface Spool {
  /** It returns a promise if the next piece has to wait. */
  add(text: string): Eventual<void>;
  /** Gives the file's path. Whoever takes it has to remove the file. */
  keep(): Promise<string>;
  /** Writes the text to a file of the user's. */
  saveAs(path: string): Promise<void>;
  discard(): Promise<void>;
}

/** A command has the pane's variables, unless it is given `env`. */
export type PipeDestination =
  | { path: string }
  | { argv: readonly string[]; cwd: string; env?: Record<string, string>; direction?: PipeState["direction"] };

/** A terminal pane's raw output. It stays the same object when the pane moves or its program is started again. */
export interface PaneBytes {
  /** The buffer is shared, and valid only during the call. Returns the function that removes the tap. */
  tap(tap: (buffer: Uint8Array, length: number) => void): () => void;
  /** The program's output waits until the function that this returns is called, once. */
  stopReading(): () => void;
  /** Costly output is parsed over several turns. This calls `look` when the screen has all that the taps have seen. */
  whenParsed<Result>(look: () => Eventual<Result>): Eventual<Result>;
}

/** The running side of panes: their screens, programs and input. */
export interface PanePort {
  /** Gives a terminal pane its screen, or changes its size. */
  fit(pane: Pane, size: Size): void;
  /** Starts the pane's program. If a terminal's cannot be run, that comes later, as a `pane_exited` with a failure. */
  start(pane: Pane): void;
  /** Those that have been started, and have neither launched nor exited yet. */
  launchingPanes(): Pane[];
  /** Ends a terminal pane's program, and keeps its screen. The caller has to start another, or hold the pane. */
  stop(pane: Pane): void;
  /** Neither the output nor the end of the pane's program is taken in until the returned function is called, once. */
  suspend(pane: Pane): () => void;
  outputOf(pane: Pane): PaneBytes | undefined;
  /** Ends the pane's program and frees its screen. */
  close(pane: Pane): void;
  /** A terminal pane has one screen. A plugin has one for each client, from the time it is first drawn. */
  screenOf(pane: Pane, client?: Client): PaneScreen | undefined;
  /** Queues input for a terminal pane's program, or throws if too much is waiting already. */
  write(pane: Pane, bytes: Uint8Array): void;
  /** Gives `use` a terminal pane's input, in its turn. Other input waits until it is done. `bytes` is how much it sends. */
  holdInput<Result>(pane: Pane, bytes: number, use: (input: HeldInput) => Promise<Result>): Promise<Result>;
  isInputHeld(pane: Pane): boolean;
  /** Runs a line at the prompt of a terminal pane's shell, and gives its exit status. It refuses a busy pane. */
  runLine(pane: Pane, request: LineRequest): Promise<number>;
  /** Whether a shell shows its prompt, with no line left to run. */
  awaitsCommand(pane: Pane): boolean;
  echoerOf(pane: Pane): Echoer;
  /** Sends a terminal pane's output to a file or a command. It resolves when that is open or has started. */
  startPipe(pane: Pane, target: PipeDestination, format: PipeState["format"]): Promise<void>;
  /** Resolves when all the output has arrived, and rejects if it has not. */
  stopPipe(pane: Pane): Promise<void>;
  /** Frees the pane for another pipe at once. The last one, if any, passes on what it has and ends unheard. */
  dropPipe(pane: Pane): void;
}

export interface PaneTty {
  path: string;
  /** The pane's first process. */
  pid: number;
  /** The process group that has the terminal. Unset until the program has taken the launcher's place. */
  job: number | undefined;
}

/** What the system says of the processes in panes. */
export interface ProcessPort {
  inspect(pane: Pane): ProcessInfo | undefined;
  /** Unlike `inspect`, it reads no file. Undefined if the pane has no program. */
  ttyOf(pane: Pane): PaneTty | undefined;
  summarize(pid: number): ProcessSummary | undefined;
  /** Where the user is in a pane: the directory of the shell that they type at, or that ran the command in hand. */
  folderOf(pane: Pane, inspected?: ProcessInfo): string;
  jobExists(job: number): boolean;
}

/** Runs users' patterns. */
export interface MatchingPort {
  /** The first of the user's state rules that matches. */
  matchRule(subject: RuleSubject): StateRule | undefined;
  startMatcher(regex: RegExp): Matcher;
}

/** The declarations of agents: the user's, and the bundled ones. */
export interface AgentPort {
  /** Whether the user's file has been read. Until then, `current` has only the bundled ones. */
  readonly isLoaded: boolean;
  current(): readonly AgentDeclaration[];
  /** Waits for the user's file to have been read. */
  all(): Promise<readonly AgentDeclaration[]>;
  /** The first of an agent's rules that its screen matches. */
  ruleOf(agent: AgentDeclaration, screen: AgentScreen): AgentRule | undefined;
}

export interface FoundConversation {
  id: string;
  /** The path of its transcript, if the agent keeps one and it has been found. */
  transcript?: string | undefined;
}

/** Which conversation each pane's agent holds. */
export interface ConversationPort {
  /** Looks now. Undefined if it is not certain. */
  find(pane: Pane): Promise<FoundConversation | undefined>;
  /** Takes a hook's word for it. False if the pane runs no agent that can be resumed. */
  report(pane: Pane, conversation: FoundConversation): Promise<boolean>;
}

/** Touches users' paths, off the loop. */
export interface FilePort {
  openSpool(): Spool;
  /** Runs the git that is on `searchPath`, or else on the session's, and gives what it printed. Rejects if it fails. */
  runGit(folder: string, args: readonly string[], searchPath: string | undefined): Promise<string>;
  isFolder(path: string): Eventual<boolean>;
  kindOf(path: string): Promise<"file" | "folder" | undefined>;
  /** Where a `file:` URL leads: to a file in `cwd`, or else to an installed plugin. */
  locatePlugin(url: string, cwd: string): Eventual<string>;
  /** Finds and parses a layout, or throws. */
  loadLayout(source: LayoutSource): Eventual<Layout>;
  /** Undefined if the transcript is missing, or has no prompt. */
  readLastTurn(path: string, conversationId: string, format: TurnFormat): Promise<LastTurn | undefined>;
  /** Rejects if a folder that holds sessions' sockets has hung. */
  ownFoldersAnswer(): Promise<void>;
}

export interface OtherSessions {
  /** From the one after the client's own, going round. Those in whose panes its terminal is are left out. */
  sessions: readonly SessionEntry[];
  /** Every session has answered. */
  isComplete: boolean;
}

/** The running side of clients: their terminals and settings. */
export interface ClientPort {
  /** Keeps text in a paste buffer, puts it on the clipboard of a client's machine, and tells it how that went. */
  copy(client: Client, text: string | TextFeed): void;
  /** The same without the paste buffer. */
  sendToClipboard(client: Client, text: string): void;
  /** The paste buffers that a client may use, or with no client a script. Throws for a watcher. */
  buffersOf(client: Client | undefined): BufferAccess;
  /** Opens a URL in the browser at a client's desktop, and tells it if that fails. False if it has none on this machine. */
  openUrl(client: Client, url: string): boolean;
  /** Changes settings for one client, over what is saved. */
  reconfigure(client: Client, change: ConfigChange): Eventual<void>;
  /** Runs an action that a client has said yes to. */
  runConfirmed(client: Client, call: ActionCall): void;
  /** Takes a key as if it came from the client's keyboard. */
  press(client: Client, key: Key): void;
  /** Takes any event as if it came from the client's terminal. */
  replay(client: Client, event: InputEvent): void;
  /** Makes a client the one that typed last, for input that an adapter has taken. */
  noteInput(client: Client): void;
  /** Takes an event as if it came from the client's mouse, or throws if it has none. */
  point(client: Client, event: MouseEvent): void;
  /** Sends a client on to another session. */
  switchClient(client: Client, target: SwitchTarget): Eventual<void>;
  /** The running sessions that a client could switch to, in any server. */
  otherSessions(client: Client): Promise<OtherSessions>;
  /** The name that the session which a client came from has now. Throws unless that is running or saved. */
  lastSession(client: Client): Eventual<string>;
  /** The name of the session of a project's folder, which may have yet to be started. */
  sessionForFolder(folder: string): Promise<string>;
  /** Sends a message to the session that a client runs in, if there is one. */
  tellOuterSession(client: Client, message: NestingMessage): void;
  /** Rings the bell of a client's terminal, unless that is behind with its output. */
  ring(client: Client): void;
  /** Asks a client's terminal for its clipboard. `take` is not called if that does not answer. */
  readClipboard(client: Client, take: (bytes: Uint8Array) => void): void;
  /** Takes what a terminal that is not attached has said of a colour, for the panes that ask. */
  noteColor(reply: ColorReply): void;
  /** Sends a client its whole screen again. */
  repaint(client: Client): void;
  detach(client: Client, cause?: Ended["cause"]): void;
}

/** What a program needs to take its pane for one of tmux's. */
export interface TmuxEnvironment {
  variables: Readonly<Record<string, string>>;
  /** The folder that is to be first on its PATH. Whoever uses it writes it. */
  shims: { folder: string; executable: string; hasZellij: boolean; hasTmux?: boolean };
}

/** The session as a whole. */
export interface LifecyclePort {
  /** Saves the session for resurrection now. */
  save(): Promise<void>;
  /** Gives the session another name, or throws if that is taken. */
  rename(name: string): Promise<void>;
  /** Has the server answer as tmux, if it does not yet. */
  tmuxEnvironment(pane: Pane): Promise<TmuxEnvironment>;
  /** Ends the session and all its processes. */
  end(): void;
}

/** All that a session needs from the world outside it. The server provides it. */
export interface SessionPorts {
  readonly plugins: PluginControl;
  readonly paneRuntime: PanePort;
  readonly processes: ProcessPort;
  readonly matching: MatchingPort;
  readonly agents: AgentPort;
  readonly conversations: ConversationPort;
  readonly events: EventBus;
  readonly scheduler: Scheduler;
  readonly files: FilePort;
  readonly clientRuntime: ClientPort;
  readonly lifecycle: LifecyclePort;
}
