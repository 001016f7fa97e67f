// Every variable of formats. A part of the adapter that has some declares them in a file here, and adds it below.

import { PANE_VARIABLES } from "./pane.ts";
import { SERVER_VARIABLES } from "./server.ts";
import { SESSION_VARIABLES } from "./session.ts";
import type { Variable } from "./variable.ts";
import { WINDOW_VARIABLES } from "./window.ts";

export const VARIABLES: ReadonlyMap<string, Variable> = new Map(
  [
    // One a line.
    PANE_VARIABLES,
    SERVER_VARIABLES,
    SESSION_VARIABLES,
    WINDOW_VARIABLES,
  ].flatMap((variables) => Object.entries(variables)),
);
