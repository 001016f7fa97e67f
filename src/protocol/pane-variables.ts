// The variables that tell a program which pane it runs in.

export type Environment = Readonly<Record<string, string | undefined>>;

export const PANE_VARIABLES = ["ZELLIJ_SESSION_NAME", "ZELLIJ_PANE_ID", "GIRIH_PANE_UID", "GIRIH_PANE_ORIGIN"] as const;

export function withoutPane(env: Environment): Environment {
  return { ...env, ...Object.fromEntries(PANE_VARIABLES.map((name) => [name, undefined])) };
}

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
