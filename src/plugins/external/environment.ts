const HARMLESS = /^(HOME|USER|PATH|SHELL|EDITOR|TERM|TZ|LANG|LANGUAGE|LC_\w+|ZELLIJ\w*)$/;

/** The variables that a plugin sees. All but a few may hold secrets, and need a permission. */
export function sandboxEnvironment(
  variables: Readonly<Record<string, string>>,
  mayReadAll: boolean,
): Readonly<Record<string, string>> {
  const { ZELLIJ_PANE_ID: _pane, GIRIH_PANE_UID: _uid, GIRIH_PANE_ORIGIN: _origin, ...all } = variables;
  return mayReadAll ? all : Object.fromEntries(Object.entries(all).filter(([name]) => HARMLESS.test(name)));
}
