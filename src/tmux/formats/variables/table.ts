// Every variable of formats. A part of the adapter that has some declares them in a file here, and adds it below.

import { BUFFER_VARIABLES } from "./buffer.ts";
import { CLIENT_VARIABLES } from "./client.ts";
import { ENDING_VARIABLES } from "./ending.ts";
import { GEOMETRY_VARIABLES } from "./geometry.ts";
import { MODE_VARIABLES } from "./mode.ts";
import { PANE_VARIABLES } from "./pane.ts";
import { PROCESS_VARIABLES } from "./process.ts";
import { SCREEN_VARIABLES } from "./screen.ts";
import { SERVER_VARIABLES } from "./server.ts";
import { SESSION_VARIABLES } from "./session.ts";
import type { Variable } from "./variable.ts";
import { WINDOW_VARIABLES } from "./window.ts";

export const VARIABLES: ReadonlyMap<string, Variable> = new Map(
  [
    BUFFER_VARIABLES,
    CLIENT_VARIABLES,
    ENDING_VARIABLES,
    MODE_VARIABLES,
    GEOMETRY_VARIABLES,
    PANE_VARIABLES,
    PROCESS_VARIABLES,
    SCREEN_VARIABLES,
    SERVER_VARIABLES,
    SESSION_VARIABLES,
    WINDOW_VARIABLES,
  ].flatMap((variables) => Object.entries(variables)),
);
