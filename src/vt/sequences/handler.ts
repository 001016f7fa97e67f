import type { Parameters } from "../parser/parameters.ts";
import type { Terminator } from "../parser/parser.ts";
import type { TerminalState } from "../screen/state.ts";

export type CsiHandler = (state: TerminalState, parameters: Parameters) => void;
export type EscapeHandler = (state: TerminalState) => void;
export type StringHandler = (state: TerminalState, text: string, terminator: Terminator) => void;

/**
 * The sequences of one topic. Each is named by its bytes without the introducer and the parameters, so that
 * `CSI ? 25 h` is `"?h"`. An OSC is named by its number.
 */
export interface Sequences {
  csi?: Record<string, CsiHandler>;
  escape?: Record<string, EscapeHandler>;
  dcs?: Record<string, StringHandler>;
  osc?: Record<number, StringHandler>;
}
