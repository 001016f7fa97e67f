// What a server and a pipe writer say to each other over their socket. The server sends a `PipeRequest` as a line of JSON
// and then the pane's bytes. The writer answers with lines of JSON. A writer outlives upgrades, so this only grows.

import type { Limits, Variables } from "../../../base/process-defaults.ts";
import type { PipeDirection } from "../../../protocol/pane-pipes.ts";

export type PipeTarget =
  { path: string } | { argv: readonly string[]; cwd: string; env: Variables; direction?: PipeDirection | undefined };

export interface PipeRequest {
  target: PipeTarget;
  /** The bytes are lines that make one document, so a file must start empty and no line may be cut. */
  isRecording: boolean;
  limits?: Limits | undefined;
  umask?: number | undefined;
}

export type PipeReport =
  | { type: "opened" }
  /** The writer's queue has filled, so the pane has to wait. It is said once. */
  | { type: "behind" }
  /** What the command has printed for the pane. */
  | { type: "input"; base64: string }
  /** Without `failure`, all that was sent has arrived. */
  | { type: "ended"; failure?: string | undefined };

/** In a recording, drops the line before it, which a server that crashed may have left unfinished. JSON never has it. */
export const DROP_LINE = 0;
