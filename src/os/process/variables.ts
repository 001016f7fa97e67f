// Says whose environment variables apply while a config, a layout or a path is read. A server holds sessions that
// were started with different ones, so its own `process.env` is right for none of them.

export type Environment = Readonly<Record<string, string | undefined>>;

let scoped: Environment | undefined;

/** Those of the enclosing `withVariables`, or else this process's. */
export function currentVariables(): Environment {
  return scoped ?? process.env;
}

/** Runs `read` under a session's variables. They apply until it returns, so not after its first `await`. */
export function withVariables<Result>(variables: Environment | undefined, read: () => Result): Result {
  const outer = scoped;
  scoped = variables;
  try {
    return read();
  } finally {
    scoped = outer;
  }
}

export function temporaryFolder(variables: Environment = currentVariables()): string {
  return variables.TMPDIR || "/tmp";
}
