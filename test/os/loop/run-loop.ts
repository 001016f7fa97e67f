import { MainLoop } from "../../../src/os/loop/loop.ts";
import { TIMEOUT_MS } from "../../support/eventually.ts";

/** Runs a loop until `setUp`, or something that it arranged, calls `done`. */
export async function runLoop<T>(setUp: (loop: MainLoop, done: (result: T) => void) => void): Promise<T> {
  const { promise, resolve, reject } = Promise.withResolvers<T>();
  const loop = new MainLoop(reject);
  loop.timer(() => reject(new Error("The loop never finished."))).setIn(TIMEOUT_MS);
  setUp(loop, (result) => {
    loop.stop();
    resolve(result);
  });
  loop.start();
  return promise.finally(() => loop.stop());
}
