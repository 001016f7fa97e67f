import { setDefaultTimeout } from "bun:test";
import { PATIENCE_MS } from "./eventually.ts";

// Longer than any one wait, so that a failing wait gets to show the screen and the test to clean up.
setDefaultTimeout(4 * PATIENCE_MS);
