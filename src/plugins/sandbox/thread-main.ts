// What a plugin thread runs. It is an entry point of the executable: see scripts/compile.ts.

import { messageOf } from "../../base/errors.ts";
import type { Guest } from "./guest.ts";
import { CALL_MS, WORKER_CALL_MS } from "./limits.ts";
import { Mailbox } from "./mailbox.ts";
import type { Results, Setup, Start, ToThread } from "./messages.ts";
import { type SandboxEnv, SandboxInstance } from "./sandbox-instance.ts";
import { startWasm, startWasmWorker } from "./wasm/guest.ts";

declare const self: Worker;

const MAX_REASON_LENGTH = 500;
/** Long enough for a layout's plugins to draw themselves first. */
const COLLECT_AFTER_MS = 300;
const REQUESTS_PER_COLLECTION = 256;

const instances = new Map<number, SandboxInstance>();
let collection: Timer | undefined;
let served = 0;

/** A quiet thread allocates too little to bring on a collection, and would keep files' bytes and dead memories. */
function collectSoon(): void {
  clearTimeout(collection);
  collection = setTimeout(() => Bun.gc(true), COLLECT_AFTER_MS);
}

function removeInstance(id: number): void {
  instances.get(id)?.guest?.stop();
  instances.delete(id);
  collectSoon();
}

async function prepare({ spec, module }: Start, instance: SandboxInstance): Promise<() => Guest> {
  if (module) return () => startWasmWorker(module, spec, instance);
  if (spec.kind === "wasm") return startWasm(spec, instance);
  return (await import("./script/guest.ts")).startScript(spec, instance);
}

function serve(sandboxEnv: SandboxEnv, request: ToThread): void {
  const { id } = request;
  const succeed = (result: Results[keyof Results]): void => sandboxEnv.post({ id, type: "done", result });
  const fail = (error: unknown): void => {
    const [line = ""] = messageOf(error).split("\n", 1);
    sandboxEnv.post({ id, type: "failed", reason: line.slice(0, MAX_REASON_LENGTH) });
    removeInstance(id);
  };
  sandboxEnv.mailbox.beat();
  if (++served % REQUESTS_PER_COLLECTION === 0) collectSoon();
  if (request.type === "leave") process.exit();
  else if (request.type === "stop") removeInstance(id);
  else if (request.type === "start") {
    const instance = new SandboxInstance(id, sandboxEnv, request.stopped, request.module ? WORKER_CALL_MS : CALL_MS);
    instances.set(id, instance);
    prepare(request, instance)
      .then((start) => succeed(instance.startGuest(start).info))
      .catch(fail)
      .finally(collectSoon);
  } else {
    const instance = instances.get(id);
    const guest = instance?.guest;
    if (!guest) return;
    try {
      if (request.changes) instance.change(request.changes);
      const result = instance.timed(() =>
        request.type === "call" ? guest.call(request.entry, request.message) : guest.render(request.size),
      );
      succeed(request.type === "dryRender" ? undefined : result);
    } catch (error) {
      fail(error);
    }
  }
}

self.onmessage = ({ data: { mailbox, shared } }: MessageEvent<Setup>): void => {
  const sandboxEnv: SandboxEnv = {
    mailbox: new Mailbox(mailbox),
    shared,
    post: (message) => self.postMessage(message),
  };
  self.onmessage = ({ data }: MessageEvent<ToThread>): void => serve(sandboxEnv, data);
};
