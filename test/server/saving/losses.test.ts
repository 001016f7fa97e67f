import { expect, test } from "bun:test";
import type { SavedPane } from "../../../src/server/saving/format.ts";
import { Losses } from "../../../src/server/saving/losses.ts";
import { asCommandPane } from "../../../src/session/panes/found-command.ts";
import { fakeSession } from "../../session/support.ts";

test("a job that is dying, and has no arguments left, keeps the command with which it was saved", () => {
  const { session } = fakeSession();
  const pane = session.panes.terminal_0!;
  const losses = new Losses(session, () => 0);
  const save = (isPlain: true | undefined) => {
    const found = { text: "sleep 601", shell: "bash", cwd: "/work", isSure: true, isPlain };
    const spec = { ...asCommandPane(found, "/work"), found } as SavedPane;
    losses.restore(new Map([[spec, pane]]), new Map());
    return spec;
  };
  const running = save(true);
  expect(running.program).toEqual({ kind: "command", argv: ["sleep", "601"] });
  expect(save(undefined)).toEqual(running);
});
