import { expect, test } from "bun:test";
import { encodeNotice, NoticeReader } from "../../src/protocol/remote.ts";

test("notices are told from the output around them, however it is cut up", () => {
  const stream = Buffer.concat([
    Buffer.from("a\0\n\0gir"),
    encodeNotice({ type: "ready" }),
    Buffer.from("b\n\0"),
    encodeNotice({ type: "exit", status: 3 }),
  ]);
  for (let size = 1; size <= stream.length; size++) {
    let seen = "";
    const reader = new NoticeReader({
      output: (bytes) => (seen += Buffer.from(bytes).toString()),
      notice: ({ type }) => (seen += `<${type}>`),
    });
    for (let at = 0; at < stream.length; at += size) reader.feed(stream.subarray(at, at + size));
    expect(seen).toBe("a\0\n\0gir<ready>b\n\0<exit>");
  }
});
