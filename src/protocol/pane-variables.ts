// The variables that tell a program which pane it runs in.

type Environment = Readonly<Record<string, string | undefined>>;

function originOf({ ZELLIJ_SESSION_NAME, ZELLIJ_PANE_ID }: Environment): string {
  return `${ZELLIJ_SESSION_NAME}/${ZELLIJ_PANE_ID}`;
}

export function paneVariables(session: string, pane: { id: string; uid: string }): Record<string, string> {
  const zellij = { ZELLIJ_SESSION_NAME: session, ZELLIJ_PANE_ID: pane.id.replace("terminal_", "") };
  return { ...zellij, GIRIH_PANE_UID: pane.uid, GIRIH_PANE_ORIGIN: originOf(zellij) };
}

/** Undefined if Zellij's variables have been changed by hand, as scripts do to address another session. */
export function paneUidIn(env: Environment): string | undefined {
  const { GIRIH_PANE_UID, GIRIH_PANE_ORIGIN = originOf(env) } = env;
  return (GIRIH_PANE_ORIGIN === originOf(env) && GIRIH_PANE_UID) || undefined;
}
