import { expect, test } from "bun:test";
import { MainLoop } from "../../../src/os/loop/loop.ts";
import type { Attach } from "../../../src/protocol/messages.ts";
import { Attachment, type AttachmentServices, type ClientConnection } from "../../../src/server/clients/attachment.ts";
import { createEventBus } from "../../../src/server/event-bus.ts";
import { addClient, removeClient } from "../../../src/session/session.ts";
import { fakeSession } from "../../session/support.ts";

const loop = new MainLoop(() => {});
const ATTACH: Attach = { type: "attach", protocol: 1, window: { columns: 20, rows: 5 }, env: {} };
const STEPS = ["personalize", "display", "environment", "send", "probe", "nesting"];

/** A session whose services throw at one step of attaching. */
function sessionFailingAt(failing: string | undefined) {
  const { session } = fakeSession();
  Object.assign(session, { events: createEventBus(() => {}) });
  const [attachments, displays] = [new Set(), new Set()];
  const step = (name: string) => () => {
    if (name === failing) throw new Error(`No ${name}.`);
  };
  const services = {
    session,
    loop,
    server: { loop },
    attachments,
    openingNote: { offerTo() {} },
    recovery: { claim() {} },
    admit: (size, watching) => addClient(session, size, watching),
    dismiss(attachment) {
      attachments.delete(attachment);
      removeClient(session, attachment.client);
    },
    frameScheduler: {
      add(display) {
        step("display")();
        displays.add(display);
        return { setAbilities() {} };
      },
      remove: (display) => displays.delete(display),
    },
    refreshEnvironment: step("environment"),
    queries: { probe: step("probe") },
    nesting: { attached: step("nesting"), leaving() {} },
  } as AttachmentServices;
  const connection = { send: step("send"), sendDrawing() {}, finish() {} } as ClientConnection;
  return {
    session,
    attach: () => new Attachment(services, connection, ATTACH, step("personalize")),
    counts: () => [session.clients.length, attachments.size, displays.size],
  };
}

test.each(STEPS)("an attach that fails at %s leaves no client behind, and the session keeps its size", (step) => {
  const { session, attach, counts } = sessionFailingAt(step);
  expect(attach).toThrow(`No ${step}.`);
  expect(counts()).toEqual([0, 0, 0]);
  expect(session.headlessClient.size).toEqual({ columns: 120, rows: 40 });
});

test("one that completes lasts until it is ended, and leaves the session at its size", () => {
  const { session, attach, counts } = sessionFailingAt(undefined);
  const attachment = attach();
  expect(counts()).toEqual([1, 1, 1]);
  attachment.end({ type: "ended", reason: "detached" });
  expect(counts()).toEqual([0, 0, 0]);
  expect(session.headlessClient.size).toEqual({ columns: 20, rows: 5 });
});
