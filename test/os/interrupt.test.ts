import { describe, expect, test } from "bun:test";
import { close, writeSome } from "../../src/os/descriptor.ts";
import { undoOutputStop, withOutputStopped } from "../../src/os/interrupt.ts";
import { openProgramSide, openPty } from "../../src/os/pty.ts";
import { eventually } from "../support/eventually.ts";

function openBothSides() {
  const master = openPty({ columns: 80, rows: 24 });
  const programSide = openProgramSide(master)!;
  return {
    master,
    canPrint: () => writeSome(programSide, Buffer.from("a")) === 1,
    [Symbol.dispose]() {
      close(programSide);
      close(master);
    },
  };
}

describe.if(process.platform === "linux")("stopping output for a signal key", () => {
  test("a program cannot print while the key is sent, and can after it, even if sending fails", () => {
    using pty = openBothSides();
    withOutputStopped(pty.master, () => expect(pty.canPrint()).toBe(false));
    expect(pty.canPrint()).toBe(true);

    const refuse = () => {
      throw new Error("too much input");
    };
    expect(() => withOutputStopped(pty.master, refuse)).toThrow("too much input");
    expect(pty.canPrint()).toBe(true);
  });

  test("a later server undoes a stop that was under way", () => {
    using pty = openBothSides();
    withOutputStopped(pty.master, () => {
      undoOutputStop(pty.master);
      expect(pty.canPrint()).toBe(true);
    });
  });

  test("but not the user's own Ctrl s", async () => {
    using pty = openBothSides();
    writeSome(pty.master, Buffer.from("\x13"));
    await eventually(() => !pty.canPrint());
    undoOutputStop(pty.master);
    expect(pty.canPrint()).toBe(false);
  });
});
