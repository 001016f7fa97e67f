// What scripts are told of `pipe-pane`.

export const PIPE_FORMATS = ["raw", "asciicast"] as const;
export type PipeFormat = (typeof PIPE_FORMATS)[number];

export const PIPE_DIRECTIONS = ["in", "both"] as const;
export type PipeDirection = (typeof PIPE_DIRECTIONS)[number];

export const PIPE_PHASES = ["running", "stopping", "stopped", "failed"] as const;
export type PipePhase = (typeof PIPE_PHASES)[number];

export type PipeInfo = {
  state: PipePhase;
  target: string;
  format: PipeFormat;
  started_at: string;
  problem: string | null;
};
