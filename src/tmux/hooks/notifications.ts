// Runs the hooks of notifications. They wait in the server's queue, so they see the server after the whole change.

import { bestSession, isValid, linkTo, locate, targetOf } from "../lookup.ts";
import type { Notification, Target, TmuxServer } from "../model.ts";
import { OPTIONS } from "../options/table.ts";
import { hookRun } from "./run.ts";

/** The place that a notification is about, as things are when it is emitted. */
function targetAt({
  client,
  link,
  window,
  pane,
  session = link?.session ?? client?.session,
}: Notification): Target | undefined {
  const subject = pane ?? window?.active;
  const own = link ?? (subject ? session && linkTo(session, subject.window) : session?.current);
  if (own) return targetOf(own, subject);
  return session?.current ? targetOf(session.current) : subject && locate(subject);
}

function variablesOf({ client, session, pane, window = pane?.window }: Notification): Record<string, string> {
  return {
    ...(client && { hook_client: client.name }),
    ...(session && { hook_session: `$${session.id}`, hook_session_name: session.name }),
    ...(window && { hook_window: `@${window.id}`, hook_window_name: window.name }),
    ...(pane && { hook_pane: `%${pane.id}` }),
  };
}

function fallback(server: TmuxServer): Partial<Target> {
  const session = bestSession(server.sessions.values());
  return session ? targetOf(session.current) : {};
}

export function runNotificationHooks(server: TmuxServer): void {
  server.events.subscribe((notification) => {
    const { name } = notification;
    if (!OPTIONS.get(name)?.isHook || server.commands.isInHook) return;
    const [target, variables] = [targetAt(notification), variablesOf(notification)];
    server.commands.later(() =>
      hookRun(server, name, isValid(server, target) ? target : fallback(server), {}, () => variables),
    );
  });
}
