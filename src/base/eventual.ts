/**
 * A result that is usually ready at once. Unlike a promise, a ready one is used synchronously, so nothing can run in
 * between.
 */
export type Eventual<Value> = Value | Promise<Value>;

export function andThen<Value, Result>(
  value: Eventual<Value>,
  next: (value: Value) => Eventual<Result>,
): Eventual<Result> {
  return value instanceof Promise ? value.then(next) : next(value);
}

/** Calls `recover` if `run` fails, now or later. */
export function attempt(run: () => Eventual<unknown>, recover: (error: unknown) => void): void {
  try {
    const result = run();
    if (result instanceof Promise) result.catch(recover);
  } catch (error) {
    recover(error);
  }
}
