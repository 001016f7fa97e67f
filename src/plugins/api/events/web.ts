import { bool, choice, message, only, optional, text } from "../../../protocol/shape.ts";
import { defineEvent } from "../define.ts";
import { observeUntil } from "../observing.ts";

export const WebServerStatus = defineEvent({
  summary: "Whether the web server runs, in answer to `QueryWebServerStatus`, `StartWebServer` or `StopWebServer`.",
  permission: "StartWebServer",
  payload: message({
    state: [1, choice(["online", "offline", "other-version"])],
    /** Its URL if it is online, or its version if that is not the session's. */
    detail: [2, optional(text)],
    url: [1000, optional(text)],
  }),
  supersedes: true,
});

export const FailedToStartWebServer = defineEvent({
  summary: "`StartWebServer` has failed, and this is why.",
  payload: only(1, text),
});

export const SoftKeyboardVisibilityChanged = defineEvent({
  summary: "Whether a web client's on-screen keyboard is showing, whenever it comes or goes.",
  permission: "ReadApplicationState",
  payload: only(1, bool),
  watch(context, emit, signal): void {
    observeUntil(context.session, signal, (event) => {
      if (event.type === "soft_keyboard" && event.client === context.client) emit(event.isVisible);
    });
  },
});
