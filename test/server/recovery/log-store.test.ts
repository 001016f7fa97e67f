import { expect, test } from "bun:test";
import { LogStore } from "../../../src/server/recovery/log-store.ts";
import { MAX_EVENTS } from "../../../src/session/events/event-log.ts";
import { fakeSession } from "../../session/support.ts";

/** A server's log over a journal's records. With a mark, it takes over from a checkpoint that has it. */
function serve(records: Map<string, Buffer>, mark?: number) {
  const { session } = fakeSession();
  session.mark = mark === undefined ? 0 : mark + 1e6;
  const written: string[] = [];
  const journal = {
    get: (key: string) => records.get(key),
    has: (key: string) => records.has(key),
    put(key: string, value: Uint8Array) {
      written.push(key);
      records.set(key, Buffer.from(value));
    },
  };
  const store = new LogStore(journal, session);
  if (mark !== undefined) store.restore(mark);
  const log = session.eventLog;
  const add = (name: string): number => {
    log.add({ event: "tab_opened", tab_id: 0, name });
    store.write();
    return session.mark;
  };
  const names = () => log.after(0).map(({ body }) => ("name" in body ? body.name : ""));
  return { log, add, names, written };
}

test("an event costs one record however long the log is, and the last ones come back in order", () => {
  const records = new Map<string, Buffer>();
  const first = serve(records);
  for (let count = 0; count < 2.5 * MAX_EVENTS; count++) first.add(`${count}`);
  first.written.length = 0;
  const mark = first.add("last");
  expect([first.written.length, records.size]).toEqual([1, MAX_EVENTS + 1]);
  const second = serve(records, mark);
  expect([second.names(), second.log.completeAfter]).toEqual([first.names(), first.log.completeAfter]);
});

test("an event of a checkpoint that was not finished never comes back", () => {
  const records = new Map<string, Buffer>();
  const first = serve(records);
  const mark = first.add("kept");
  first.add("lost");
  first.add("lost too");
  expect(serve(records, serve(records, mark).add("later")).names()).toEqual(["kept", "later"]);
});

test("a damaged record leaves a gap before the events that follow it", () => {
  const records = new Map<string, Buffer>();
  const first = serve(records);
  const marks = ["one", "two", "three"].map(first.add);
  records.set(first.written.at(-2)!, Buffer.from('{"mark":2}'));
  const second = serve(records, marks[2]);
  expect([second.names(), second.log.completeAfter]).toEqual([["three"], marks[1]!]);
});
