import { expect, test } from "bun:test";
import type { Mailbox } from "../../../src/plugins/sandbox/mailbox.ts";
import { SandboxInstance } from "../../../src/plugins/sandbox/sandbox-instance.ts";

const CALL_MS = 200;

function instance() {
  const env = { mailbox: { beat() {} } as Mailbox, shared: new Int32Array(1), post() {} };
  return new SandboxInstance(1, env, new Int32Array(new SharedArrayBuffer(4)), CALL_MS);
}

test("the time in which a plugin's thread could not run does not count against its call", () => {
  const plugin = instance();
  const heldUp = () => {
    Bun.sleepSync(2 * CALL_MS);
    return plugin.interruption();
  };
  expect(plugin.timed(heldUp)).toBeUndefined();
});

test("computing and sleeping count", () => {
  const [busy, sleeping] = [instance(), instance()];
  const spin = () => {
    while (!busy.interruption());
  };
  expect(() => busy.timed(spin)).toThrow("ran for more than");
  expect(() => sleeping.timed(() => sleeping.sleep(3 * CALL_MS))).toThrow("ran for more than");
});
