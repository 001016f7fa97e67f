// How the bundled agents write their turns down.

import type { TurnFormat } from "../answers.ts";

export const claudeTurns: TurnFormat = {
  prompt: [
    "type=user turnPromptId !isSidechain",
    // Tools' results, summaries and the output of slash commands are entered as the user's too.
    "type=user !isSidechain !toolUseResult !isMeta !isCompactSummary !rowSource !message.content=<*",
  ],
  reply: ["type=assistant !isSidechain !message.model=<synthetic>"],
  end: ["type=assistant !isSidechain message.stop_reason=end_turn"],
  interrupt: ["type=user !turnPromptId message.content.text=[Request*"],
  error: ["isApiErrorMessage !isSidechain"],
  text: "message.content.text",
  time: "timestamp",
};

export const codexTurns: TurnFormat = {
  prompt: ["type=event_msg payload.type=task_started"],
  reply: ["type=response_item payload.role=assistant"],
  end: ["type=event_msg payload.type=task_complete"],
  interrupt: ["type=event_msg payload.type=turn_aborted"],
  error: ["type=event_msg payload.type=task_complete payload.error"],
  text: "payload.content.text",
  errorText: "payload.error.message",
  time: "timestamp",
};

export const geminiTurns: TurnFormat = {
  prompt: ["type=user !content.functionResponse"],
  reply: ["type=gemini"],
  end: ["type=gemini !toolCalls"],
  interrupt: ["type=info content=Request*"],
  error: ["type=error"],
  text: "content",
  time: "timestamp",
  id: "id",
};

export const opencodeTurns: TurnFormat = {
  prompt: ["role=user"],
  reply: ["role=assistant"],
  end: ["role=assistant finish=stop"],
  interrupt: ["error.name=MessageAbortedError"],
  error: ["error !error.name=MessageAbortedError"],
  text: "texts",
  errorText: "error.data.message",
  time: "time.created",
  query:
    "SELECT json_set(data, '$.texts', json((SELECT json_group_array(text) FROM (SELECT part.data ->> 'text' AS text " +
    "FROM part WHERE message_id = message.id AND part.data ->> 'type' = 'text' ORDER BY part.id)))) " +
    "FROM message WHERE session_id = ? ORDER BY time_created DESC, id DESC",
};

export const piTurns: TurnFormat = {
  prompt: ["message.role=user"],
  reply: ["message.role=assistant"],
  end: ["message.stopReason=stop"],
  interrupt: ["message.stopReason=aborted"],
  error: ["message.stopReason=error"],
  text: "message.content.text",
  errorText: "message.errorMessage",
  time: "timestamp",
};

export const qwenTurns: TurnFormat = {
  prompt: ["type=user provenance=real_user"],
  reply: ["type=assistant"],
  // An answer that was cut short is entered too, but without its count of tokens.
  end: ["type=assistant usageMetadata !message.parts.functionCall"],
  text: "message.parts.text",
  time: "timestamp",
};

export const copilotTurns: TurnFormat = {
  prompt: ["type=user.message"],
  reply: ["type=assistant.message"],
  end: ["type=assistant.message !data.toolRequests.name"],
  interrupt: ["type=abort"],
  error: ["type=session.error"],
  text: "data.content",
  errorText: "data.message",
  time: "timestamp",
};
