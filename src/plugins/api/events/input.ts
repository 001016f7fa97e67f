import { message, optional, uint } from "../../../protocol/shape.ts";
import { focusedPane } from "../../../session/focus/focus.ts";
import { isPlugin } from "../../../session/lookup.ts";
import { action } from "../action.ts";
import { defineEvent } from "../define.ts";
import { key } from "../key.ts";
import { observeUntil } from "../observing.ts";
import { terminalId } from "../shapes.ts";

export const InterceptedKeyPress = defineEvent({
  summary: "A key was pressed while the plugin was intercepting them all.",
  payload: key,
});

export const InputReceived = defineEvent({
  summary: "The client pressed a key or used the mouse, anywhere.",
  permission: "ReadApplicationState",
  supersedes: true,
  watch(context, emit, signal): void {
    observeUntil(context.session, signal, (event) => {
      if (event.type === "client_input" && event.client === context.client) emit(undefined);
    });
  },
});

export const UserAction = defineEvent({
  summary: "A client's key ran an action.",
  permission: "InterceptInput",
  payload: message({ action: [1, action], clientId: [2, uint], paneId: [3, optional(terminalId)] }),
  watch({ session }, emit, signal): void {
    observeUntil(session, signal, (event) => {
      if (event.type !== "key_action") return;
      const pane = focusedPane(session, event.client);
      const paneId = pane && !isPlugin(pane) ? pane.id : undefined;
      emit({ action: event.call, clientId: event.client.id, paneId });
    });
  },
});
