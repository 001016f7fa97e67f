import type { Json } from "../../protocol/action-call.ts";
import type { LoggedEvent } from "../../protocol/events.ts";
import type { Member, MemberListener, Members } from "./members.ts";

/** What an action has to work with when it covers all sessions. */
export interface Call {
  readonly args: Readonly<Record<string, Json | undefined>>;
  /** Its members are closed when the call is over. */
  members(listener: Omit<MemberListener, "failed">): Members;
  emit(item: Json): void;
  warn(message: string): void;
  /** Ends the call. Only the first outcome counts. */
  resolve(result: Json | undefined): void;
  reject(error: unknown): void;
  /** Runs something when the call is over. */
  defer(cleanUp: () => void): void;
}

export function notAnswering(names: Iterable<string>): string {
  const quoted = [...names].map((name) => JSON.stringify(name));
  return quoted.length === 1
    ? `Session ${quoted[0]} is not answering.`
    : `Sessions ${quoted.join(", ")} are not answering.`;
}

/** Reads a session's events until it ends. Those of a new session are replayed from its start. */
export async function readEvents(
  member: Member,
  args: Call["args"],
  hear: (event: LoggedEvent) => void,
): Promise<void> {
  const onItem = (item: Json): void => {
    const event = item as LoggedEvent;
    if (event.event === "session_renamed") member.name = event.name;
    hear(event);
  };
  await member.client.request({ name: "events", args: { ...args, since: member.isNew ? 0 : undefined } }, undefined, {
    onItem,
  });
}
