import { failed } from "../../base/errors.ts";
import { answerGuest, focusedGuest, GUEST_ANSWERS, type GuestPane, isResting } from "../../session/focus/guests.ts";
import type { OuterSession } from "../../session/state.ts";
import { arg } from "../core/arg.ts";
import { type Context, defineAction } from "../core/define.ts";

function requireOuterSession({ client }: Context): OuterSession {
  if (!client.outerSession) throw failed("This session is not running inside another.");
  return client.outerSession;
}

function requireGuest({ session, client }: Context): GuestPane {
  const pane = focusedGuest(session, client);
  if (!pane) throw failed("No session is running in the focused pane.");
  return pane;
}

export const focusHostSession = defineAction({
  name: "focus-host-session",
  summary: "Give the keys back to the session that this one runs in.",
  run(context) {
    requireOuterSession(context);
    context.session.clientRuntime.tellOuterSession(context.client, { type: "focus-host" });
  },
});

export const focusGuestSession = defineAction({
  name: "focus-guest-session",
  summary: "Send all keys to the session that runs in the focused pane.",
  run(context) {
    const { session, client } = context;
    answerGuest(session, client, requireGuest(context), "descend");
    if (!isResting(client)) client.mode = client.config.baseMode;
  },
});

export const toggleHostFullscreen = defineAction({
  name: "toggle-host-fullscreen",
  summary: "Let this session fill the window of the one that it runs in, or put it back.",
  run(context) {
    const { zoomed } = requireOuterSession(context);
    context.session.clientRuntime.tellOuterSession(context.client, { type: "zoom", on: !zoomed });
  },
});

export const answerGuestQuestion = defineAction({
  name: "answer-guest-question",
  summary: "Say what to do about the session that runs in the focused pane.",
  internal: true,
  args: { answer: arg.choice(GUEST_ANSWERS)({ positional: true, required: true, help: "What to do" }) },
  run: (context, { answer }) => answerGuest(context.session, context.client, requireGuest(context), answer),
});
