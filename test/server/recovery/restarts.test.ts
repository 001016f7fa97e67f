import { expect, test } from "bun:test";
import { Restarts } from "../../../src/server/recovery/restarts.ts";

/** Has `count` servers fail at once, and returns the pauses and the caution of the next. */
function fail(restarts: Restarts, count: number, reachesCheckpoint: boolean) {
  const pauses = Array.from({ length: count }, () => {
    restarts.starting(0);
    if (reachesCheckpoint) restarts.reachedCheckpoint();
    return restarts.ended(false, 1).pauseMs;
  });
  return { pauses, caution: restarts.starting(0) };
}

test("a shortage is waited out with back-off, and costs the session nothing", () => {
  expect(fail(new Restarts(), 9, false)).toEqual({
    pauses: [50, 100, 200, 400, 800, 1600, 3000, 3000, 3000],
    caution: "none",
  });
  expect(fail(new Restarts(), 2000, false).caution).toBe("none");
});

test("servers that fail on the session leave out its plugins, then its screens, and in the end its layout", () => {
  expect([2, 3, 7, 8, 11, 12].map((count) => fail(new Restarts(), count, true).caution)).toEqual([
    "none",
    "no-plugins",
    "no-plugins",
    "no-screens",
    "no-screens",
    "plain-panes",
  ]);
});

test("servers that fail on one session cost no other its screens or layout", () => {
  const restarts = new Restarts();
  for (const key of [..."aaaaaaaaaaaa", ..."bbbbbbbb"]) {
    restarts.starting(0);
    restarts.reachedCheckpoint();
    restarts.failedOn(key);
    restarts.ended(false, 1);
  }
  expect(restarts.starting(0)).toBe("no-plugins");
  expect(restarts.sessionCautions()).toEqual({ a: "plain-panes", b: "no-screens" });

  restarts.resumed();
  restarts.ended(true, 1);
  expect(restarts.sessionCautions()).toEqual({});
});

test("servers that crash after they have resumed cost the session its plugins and no more", () => {
  const restarts = new Restarts();
  for (let count = 0; count < 50; count++) {
    restarts.starting(0);
    restarts.reachedCheckpoint();
    restarts.resumed();
    restarts.ended(false, 1);
  }
  expect(restarts.starting(0)).toBe("no-plugins");
});

test("a server that is killed as it starts is followed after a pause, by an ordinary one", () => {
  const restarts = new Restarts();
  restarts.starting(0);
  expect(restarts.ended(true, 1).pauseMs).toBe(50);
  expect(restarts.starting(51)).toBe("none");
});

test("a server that ran for a while, or was killed, is followed at once by an ordinary one", () => {
  for (const [wasKilled, now] of [
    [false, 60_000],
    [true, 1],
  ] as const) {
    const restarts = new Restarts();
    fail(restarts, 5, true);
    restarts.resumed();
    expect(restarts.ended(wasKilled, now).pauseMs).toBe(0);
    expect(restarts.starting(now)).toBe("none");
  }
});
