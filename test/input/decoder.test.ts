import { describe, expect, test } from "bun:test";
import fc from "fast-check";
import { ALT_TIMEOUT_MS, KEY_TIMEOUT_MS, MAX_TTY_REPLY_BYTES, SEQUENCE_TIMEOUT_MS } from "../../src/input/decoder.ts";
import { encodeKey } from "../../src/input/encode-key.ts";
import { bindingFor, keyName } from "../../src/input/key.ts";
import { bytesOf, DEFAULT_MODES, decode, modesWith, openDecoder, textOf } from "./support.ts";

const describeEvents = (events) => events.map((event) => (event.key ? keyName(event.key) : event.type));
const passedOn = (events, modes = DEFAULT_MODES) => Buffer.concat(events.map(({ key }) => encodeKey(key, modes)));

describe("keys", () => {
  test.each([
    ["Ctrl g", ["\x07", "\x1b[103;5u", "\x1b[103;133u", "\x1b[27;5;103~", "\x1b[1087::103;5u"]],
    ["Ctrl h", ["\b", "\x1b[104;5u"]],
    ["Ctrl j", ["\n"]],
    ["Ctrl Space", ["\0", "\x1b[32;5u"]],
    ["Backspace", ["\x7f", "\x1b[127u"]],
    ["Enter", ["\r", "\x1b[13u", "\x1b[57414u", "\x1bOM"]],
    ["Shift Enter", ["\x1b[13;2u", "\x1b[27;2;13~"]],
    ["Esc", ["\x1b", "\x1b[27u"]],
    ["Alt Esc", ["\x1b\x1b"]],
    ["Shift Tab", ["\x1b[Z", "\x1b[9;2u"]],
    ["%", ["%", "\x1b[53:37;2u", "\x1b[53;2u", "\x1b[27;2;37~"]],
    ["Alt +", ["\x1b+", "\x1b[61:43;4u", "\x1b[43;3u"]],
    ["Shift f", ["F", "\x1b[102:70;2u", "\x1b[27;2;70~"]],
    ["Alt Shift p", ["\x1bP", "\x1b[112;4u"]],
    ["Alt Shift o", ["\x1bO"]],
    ["Alt [", ["\x1b[", "\x1b[91;3u"]],
    ["Alt ]", ["\x1b]"]],
    ["Alt é", ["\x1bé"]],
    ["Alt Left", ["\x1b[1;3D", "\x1b\x1b[D", "\x1b[1;3:2D"]],
    ["Home", ["\x1b[H", "\x1bOH", "\x1b[1~", "\x1b[7~"]],
    ["Ctrl F3", ["\x1b[1;5R", "\x1b[13;5~", "\x1bO5R"]],
    ["Shift Up", ["\x1b[1;2A", "\x1b[a"]],
    ["Ctrl Left", ["\x1b[1;5D", "\x1bOd"]],
    ["Ctrl Alt Left", ["\x1b[1;7D", "\x1b\x1bOd"]],
    ["Shift Delete", ["\x1b[3;2~", "\x1b[3$"]],
    ["Ctrl PageUp", ["\x1b[5;5~", "\x1b[5^"]],
    ["Ctrl Shift Home", ["\x1b[1;6H", "\x1b[7@"]],
    ["F1", ["\x1bOP", "\x1b[P", "\x1b[11~", "\x1b[[A"]],
    ["Alt F5", ["\x1b[15;3~", "\x1b\x1b[[E"]],
    ["Ctrl p", ["\x1b[112;69u", "\x1b[27;5;80~"]],
    ["Alt =", ["\x1b[48:61;4u", "\x1b[27;4;61~", "\x1b[57415;131u"]],
    ["Hyper a", ["\x1b[97;17u"]],
  ])("%s has one name however the host reports it", (name, inputs) => {
    for (const input of inputs) expect(describeEvents(decode(input))).toEqual([name]);
  });

  test.each([
    ["\x1b[1090::110;3u", ["Alt n"], "Alt n"],
    ["\x1b[1090::110;9u", ["Super n"], "Super n"],
    ["\x1b[1079:1047:112;4u", ["Alt p", "Alt Shift p"], "Alt Shift p"],
    ["\x1b[1090::110;;1090u", ["n"], "n"],
    ["\x1b[1090::110;3u", ["Alt n", "Alt т"], "Alt т"],
    ["\x1b[1090::110;5u", ["Ctrl n", "Ctrl т"], "Ctrl т"],
    ["\x1b[97::113;3u", ["Alt q"], undefined],
    ["\x1f", ["Ctrl /"], "Ctrl /"],
    ["\x1b\x1c", ["Ctrl Alt 4"], "Ctrl Alt 4"],
    ["\x1b[45:95;6u", ["Ctrl /"], undefined],
    ["\t", ["Ctrl i"], undefined],
  ])("%j, with %j bound, fires %p", (input, names, fired) => {
    expect(bindingFor(new Map(names.map((name) => [name, name])), decode(input)[0].key)).toBe(fired);
  });

  test.each(["\x1b[99;9u", "\x1b[99;13u", "\x1b[13;9u", "\x1b[127;9u", "\x1b[97;17u", "\x1b[97;33u"])(
    "the chord %j types nothing into a program that cannot be told of it",
    (input) => expect(textOf(passedOn(decode(input)))).toBe(""),
  );

  test("typing that only starts like a sequence is typing", () => {
    expect(describeEvents(decode("\x1b]a\x1bPx\x1b_y\x1bOi\x1b[\r"))).toEqual([
      "Alt ]",
      "a",
      "Alt Shift p",
      "x",
      "Alt _",
      "y",
      "Alt Shift o",
      "i",
      "Alt [",
      "Enter",
    ]);
  });

  test("Escape just before a report or a kitty key stays Escape", () => {
    expect(describeEvents(decode("\x1b\x1b[<0;1;1M\x1b\x1b[I\x1b\x1b]11;?\x07\x1b\x1b[97;5u"))).toEqual([
      "Esc",
      "mouse",
      "Esc",
      "focus",
      "Esc",
      "reply",
      "Esc",
      "Ctrl a",
    ]);
  });

  test("every byte, alone or after ESC, reaches a pane as it was sent", () => {
    for (let byte = 0; byte < 256; byte++) {
      for (const input of [[byte], [0x1b, byte], [0x1b, 0x1b, byte]]) {
        expect([...passedOn(decode(input))]).toEqual(input);
      }
    }
  });

  test("xterm's special keys reach a pane as they were sent, with any modifiers", () => {
    const numbers = [2, 3, 5, 6, 15, 17, 18, 19, 20, 21, 23, 24, 25, 26, 28, 29, 31, 32, 33, 34];
    const plain = ["[A", "[B", "[C", "[D", "[E", "[F", "[H", "[Z", "OP", "OQ", "OR", "OS"];
    const inputs = [...plain, ...numbers.map((number) => `[${number}~`)];
    for (let code = 2; code <= 16; code++) {
      inputs.push(
        ...[..."ABCDEFHPQRS"].map((letter) => `[1;${code}${letter}`),
        ...numbers.map((n) => `[${n};${code}~`),
      );
    }
    for (const input of inputs.flatMap((input) => [`\x1b${input}`, `\x1b\x1b${input}`])) {
      expect(textOf(passedOn(decode(input)))).toBe(input);
    }
  });

  test("text and invalid UTF-8 reach a pane as they were sent", () => {
    const piece = fc.oneof(fc.string({ unit: "binary" }).map(bytesOf), fc.uint8Array());
    const property = fc.property(fc.array(piece), (pieces) => {
      const input = Buffer.concat(pieces).filter((byte) => byte !== 0x1b);
      expect([...passedOn(decode(input))]).toEqual([...input]);
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });

  test.each(["\x1b[99~", "\x1b[e", "\x1b[99$", "\x1b[1114112u", "\x1b[97;999u"])(
    "the unknown sequence %j is one key that every pane reads unchanged",
    (input) => {
      expect(describeEvents(decode(input))).toEqual(["Unknown"]);
      expect(textOf(passedOn(decode(input), modesWith({ kittyKeyboard: 31 })))).toBe(input);
    },
  );
});

describe("waiting", () => {
  const patienceAfter = (input) => {
    const { decoder, events } = openDecoder();
    decoder.feed(bytesOf(input));
    return [decoder.timeoutMs, events.length];
  };

  /** A number among the reads is a pause, in milliseconds. */
  const overTime = (...steps: (string | number)[]): string[] => {
    const { decoder, events } = openDecoder();
    for (let step of [...steps, 10_000]) {
      if (typeof step === "string") decoder.feed(bytesOf(step));
      while (typeof step === "number" && step >= (decoder.timeoutMs ?? Number.POSITIVE_INFINITY)) {
        step -= decoder.timeoutMs!;
        decoder.timeOut();
      }
    }
    return describeEvents(events);
  };

  test.each([
    [["\x1b", ALT_TIMEOUT_MS - 1, "h"], ["Alt h"]],
    [
      ["\x1b", 30, "h"],
      ["Esc", "h"],
    ],
    [
      ["\x1b", 30, "\x1b"],
      ["Esc", "Esc"],
    ],
    [
      ["\x1b", 30, "\x1b[A"],
      ["Esc", "Up"],
    ],
    [
      ["\x1b", 30, "["],
      ["Esc", "["],
    ],
    [
      ["\x1b", 30, "O", 100, "A"],
      ["Esc", "Shift o", "Shift a"],
    ],
    [["\x1b", 30, "[A"], ["Up"]],
    [["\x1b", 30, "[", 30, "1;3D"], ["Alt Left"]],
    [
      ["\x1b", 300, "[<35;9;4M"],
      ["Esc", "mouse"],
    ],
    [
      ["\x1b", 300, "[97;5u"],
      ["Esc", "Ctrl a"],
    ],
    [
      ["\x1b", 300, "]11;rgb:0/0/0\x07"],
      ["Esc", "reply"],
    ],
    [
      ["\x1b", 300, "[200~\x11"],
      ["Esc", "paste-start", "paste"],
    ],
    [
      ["\x1b[", 300, "<35;9;4M"],
      ["Alt [", "mouse"],
    ],
    [
      ["\x1b", 300, "[", 100, "A"],
      ["Esc", "[", "Shift a"],
    ],
    [
      ["\x1b", 300, "OAt"],
      ["Esc", "Shift o", "Shift a", "t"],
    ],
  ])("%j is %j", (steps, names) => expect(overTime(...steps)).toEqual(names));

  test.each(["\x1b[", "\x1b]", "\x1bP", "\x1bO", "\x1b_"])("%j may be a whole key, so the wait is short", (input) => {
    expect(patienceAfter(input)).toEqual([KEY_TIMEOUT_MS, 0]);
  });

  test("half a mouse report, reply or character is given time to finish", () => {
    for (const input of ["\x1b[<0;9", "\x1b[M ", "\x1b]11;rgb:00", "\x1b]11;?\x1b", "\x1bP>|", [0xe7, 0x95]]) {
      expect(patienceAfter(input)).toEqual([SEQUENCE_TIMEOUT_MS, 0]);
    }
  });

  test("there is no wait after a whole key, or inside a paste", () => {
    expect(patienceAfter("a")).toEqual([undefined, 1]);
    expect(patienceAfter("\x1b[200~\x1b")).toEqual([undefined, 1]);
  });

  test.each(["\x1b]11;r", "\x1b[1;", "\x1bP1\x1b", "\x1b\x1b[1"])("%j, never finished, was typed", (input) => {
    expect(textOf(passedOn(decode(input)))).toBe(input);
  });

  test("half a clipboard is never typed, and the next key still works", () => {
    const half = `\x1b]52;c;${"A".repeat(5000)}`;
    expect(decode(half)).toEqual([]);
    expect(describeEvents(decode(half, "\x1b[A"))).toEqual(["Up"]);
  });
});

describe("replies", () => {
  test.each([
    ["\x1b[?62;4;22c", { kind: "device-attributes", features: [4, 22] }],
    ["\x1b[?2026;2$y", { kind: "mode", mode: 2026, state: 2 }],
    ["\x1b[6;20;10t", { kind: "cell-size", width: 10, height: 20 }],
    ["\x1b[4;600;800t", { kind: "window-size", width: 800, height: 600 }],
    ["\x1b]10;rgb:ffff/8080/0000\x1b\\", { kind: "color", which: "foreground", red: 255, green: 128, blue: 0 }],
    ["\x1b]11;rgb:f/80/000\x07", { kind: "color", which: "background", red: 255, green: 128, blue: 0 }],
    ["\x1b]4;0;rgb:01/02/03\x07", { kind: "color", which: 0, red: 1, green: 2, blue: 3 }],
    ["\x1b[?997;1n", { kind: "theme", dark: true }],
    ["\x1b[?997;2n", { kind: "theme", dark: false }],
    ["\x1b[?5u", { kind: "kitty-keyboard", flags: 5 }],
    ...["\x1b[>1;2c", "\x1b[12;40R", "\x1b[0n", "\x1b[4;1$y", "\x1b[8;24;80t", "\x1b[201~"]
      .concat("\x1bP>|términal\x1b\\", "\x1b_Gi=1;OK\x1b\\")
      .map((text) => [text, { kind: "other" }]),
  ])("%j is a reply and no key", (text, reply) => {
    expect(decode(text)).toEqual([{ type: "reply", reply: { ...reply, text } }]);
  });

  test("a large reply is kept, and one over the limit is read to its end and dropped", () => {
    const clipboard = (size) => decode("\x1b]52;c;", Buffer.alloc(size, "A"), "\x1b\\x");
    expect(describeEvents(clipboard(1 << 20))).toEqual(["reply", "x"]);
    expect(describeEvents(clipboard(MAX_TTY_REPLY_BYTES + 100))).toEqual(["x"]);
  });
});

describe("pastes", () => {
  test("everything between the markers is text", () => {
    const text = "\x11\x1b[A\x1b[?62c\x1b[200~\x1b[201\x1b\x1b[20";
    const events = decode(`\x1b[200~${text}\x1b[201~a`);
    expect(describeEvents(events)).toEqual(["paste-start", "paste", "paste-end", "a"]);
    expect(textOf(events[1].bytes)).toBe(text);
  });

  test("pieces arrive before the end, and outlive the buffer that they were read into", () => {
    const { decoder, events } = openDecoder();
    const buffer = bytesOf("\x1b[200~cedar");
    decoder.feed(buffer);
    buffer.fill(0);
    expect(textOf(events[1].bytes)).toBe("cedar");
  });
});

test("events do not depend on where reads cut the bytes", () => {
  const fragments = [
    "\x1b",
    "\x1b[",
    "\x1bO",
    "\x1b]1",
    "\x1bP>",
    "\x1b_G",
    "\x1b\\",
    "\x07",
    "\x1b[200~",
    "\x1b[201~",
  ];
  const piece = fc.oneof(
    fc.constantFrom(...fragments, "\x1b[M", "\x1b[<0;9;4M", "\x1b[97:65;2:3u", "界😀", ..."019;:<?$~uAMRcI"),
    fc.uint8Array({ maxLength: 3 }),
  );
  const property = fc.property(fc.array(piece, { size: "medium" }), fc.array(fc.nat(9)), (pieces, sizes) => {
    const input = Buffer.concat(pieces.map(bytesOf));
    let at = 0;
    const reads = sizes.map((size) => {
      at += size;
      return input.subarray(at - size, at);
    });
    const whole = decode(input);
    expect(decode(...reads, input.subarray(at))).toEqual(whole);
    expect(decode(...[...input].map((byte) => [byte]))).toEqual(whole);
    expect(whole.length).toBeLessThanOrEqual(input.length);
    for (const { key } of whole.filter((event) => event.key)) {
      expect(encodeKey(key, modesWith({ kittyKeyboard: 31 })).length).toBeGreaterThan(0);
    }
  });
  fc.assert(property, { seed: 2, numRuns: 600 });
});
