import { afterAll, setDefaultTimeout } from "bun:test";
import { TIMEOUT_MS } from "./eventually.ts";
import { openHomes } from "./open-homes.ts";

// Longer than any one wait, so that a failing wait gets to show the screen.
// Bun applies this to a run's first file only, which is why `npm test` also passes --timeout.
setDefaultTimeout(4 * TIMEOUT_MS);

// A test that timed out never reaches the end of its `await using` block.
afterAll(() => Promise.all([...openHomes].map((home) => home[Symbol.asyncDispose]())));
