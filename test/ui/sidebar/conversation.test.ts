import { expect, test } from "bun:test";
import type { Dialog, DialogAnswer } from "../../../src/protocol/dialog.ts";
import { Conversation } from "../../../src/ui/sidebar/conversation.ts";

function dialog(wording: string, token: string): Dialog {
  return { rows: [], columns: 80, background: 0, wording, token };
}

/** A conversation whose first dialog has been drawn, with the pane's side in the test's hands. */
function begin() {
  const sent: [string, DialogAnswer][] = [];
  let [show, reply] = [(_: Dialog | null): void => {}, (_: Dialog | null): void => {}];
  const fleet = {
    followDialog(_: unknown, given: typeof show): Promise<void> {
      show = given;
      return new Promise(() => {});
    },
    answer(_: unknown, token: string, answer: DialogAnswer): Promise<Dialog | null> {
      sent.push([token, answer]);
      return new Promise((resolve) => (reply = resolve));
    },
  };
  const conversation = new Conversation(fleet, { session: "api", uid: "1" }, true, () => {});
  show(dialog("first", "a"));
  conversation.markDrawn();
  return { conversation, sent, show: (next: Dialog) => show(next), reply: async (next: Dialog) => reply(next) };
}

test("an answer carries the token of the dialog that was drawn, not of one that has only arrived", () => {
  const { conversation, sent, show } = begin();
  show(dialog("second", "b"));
  conversation.answer({ key: "1" });
  expect(sent).toEqual([["a", { key: "1" }]]);
});

test.each([
  ["other words", dialog("second", "b")],
  ["someone else's input", dialog("first", "b")],
])("a dialog with %s takes no answer at once", (_, next) => {
  const { conversation, sent, show } = begin();
  show(next);
  conversation.markDrawn();
  conversation.answer({ key: "1" });
  expect([sent, conversation.problem]).toEqual([[], "This dialog is new. Nothing was sent."]);
});

test.each([
  ["first", [["b", { key: "Enter" }]]],
  ["second", []],
])("Enter typed straight after an arrow is sent only to the same words (%s)", async (wording, later) => {
  const { conversation, sent, reply } = begin();
  conversation.answer({ key: "Right" });
  conversation.answer({ key: "Enter" });
  await reply(dialog(wording, "b"));
  expect<unknown>(sent).toEqual([["a", { key: "Right" }], ...later]);
});
