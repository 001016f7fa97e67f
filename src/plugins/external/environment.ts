const HARMLESS = /^(HOME|USER|PATH|SHELL|EDITOR|TERM|TZ|LANG|LANGUAGE|LC_\w+|ZELLIJ\w*)$/;

/** The rest of the variables may hold secrets, so they take a permission. */
export function sandboxEnvironment(
  variables: Readonly<Record<string, string>>,
  mayReadAll: boolean,
): Readonly<Record<string, string>> {
  const { ZELLIJ_PANE_ID: _pane, ...all } = variables;
  return mayReadAll ? all : Object.fromEntries(Object.entries(all).filter(([name]) => HARMLESS.test(name)));
}
