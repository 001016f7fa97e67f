import { test } from "bun:test";
import { existsSync } from "node:fs";
import { corpusPath } from "./corpus.ts";
import { hasRelease, RELEASE } from "./release.ts";

export const inCi = process.env.CI === "true";

/** Whether these programs are installed: `test.if(needs("vim"))("vim draws its status line", ...)`. */
export function needs(...programs: string[]): boolean {
  return programs.map((program) => announce(Bun.which(program) !== null, `the program ${program}`)).every(Boolean);
}

/** Whether the outside test data is there: `describe.if(needsCorpus())(...)`. */
export function needsCorpus(...parts: string[]): boolean {
  const path = corpusPath(...parts);
  return announce(existsSync(path), `the test data at ${path}`);
}

/** Whether the checkout has the history from which to build the release. */
export function needsRelease(): boolean {
  return announce(hasRelease(), `the commit ${RELEASE} in git's history`);
}

/** The version that girih answers as: the one that `GIRIH_TEST_TMUX` names, or else the one on PATH. */
export const REAL_TMUX = process.env.GIRIH_TEST_TMUX ?? "tmux";

export function needsRealTmux(): boolean {
  const version = Bun.which(REAL_TMUX) && Bun.spawnSync([REAL_TMUX, "-V"]).stdout.toString();
  return announce(version === "tmux 3.6a\n", "tmux 3.6a, on PATH or at GIRIH_TEST_TMUX");
}

/** A skip is said aloud, and in CI it is a failure, so that tests cannot quietly stop running. */
function announce(present: boolean, what: string): boolean {
  if (present) return true;
  if (inCi) {
    test(`CI has ${what}`, () => {
      throw new Error(`Tests need ${what}, which is missing.`);
    });
  } else {
    console.warn(`Skipping the tests that need ${what}.`);
  }
  return false;
}
