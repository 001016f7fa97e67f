import { expect, test } from "bun:test";
import { FleetFollower } from "../../src/web/fleet-feed.ts";
import { FLEET_BEAT_MS } from "../../src/web/fleet-messages.ts";

/** Whether a page still holds its login after a minute of beats. */
function holdsLogin(answersPings: boolean) {
  let isHeld = true;
  const logins = { hold: () => () => (isHeld = false) };
  const follower = new FleetFollower({} as never, { add() {}, remove() {}, updateSoon() {}, logins } as never);
  const ping = () => answersPings && follower.heard();
  follower.opened({ getBufferedAmount: () => 0, sendText() {}, close() {}, ping } as never);
  for (let ms = 0; ms < 60_000; ms += FLEET_BEAT_MS) follower.beat();
  return isHeld;
}

test("a list's page keeps its login only while it answers pings", () => {
  expect([holdsLogin(true), holdsLogin(false)]).toEqual([true, false]);
});
