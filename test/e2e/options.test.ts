import { expect, test } from "bun:test";
import { needs, startSession } from "../support/index.ts";

test("with visual_bell off a bell is heard, and marks nothing", async () => {
  await using mux = await startSession({ config: "visual_bell false\n" });
  await mux.action("new-pane", "--no-focus", "--", "sh", "-c", "printf '\\a%s-%s' has rung; cat");
  await mux.waitFor("has-rung");
  expect((await mux.tabs())[0]).toMatchObject({ has_bell_notification: false, is_flashing_bell: false });
});

test.each([
  ["osc8_hyperlinks", "\\033]8;;file:///%s\\033\\\\", "file:///3"],
  ["styled_underlines", "\\033[4:%sm", "4:3"],
])("%s decides whether the terminal is sent them", async (option, format, sent) => {
  for (const isOn of [true, false]) {
    await using mux = await startSession({ config: `${option} ${isOn}\n` });
    mux.type(`printf '${format}' 3; echo shown-$?\r`);
    await mux.waitFor("shown-0");
    expect(mux.screen.output.includes(sent)).toBe(isOn);
  }
});

test.if(needs("prlimit"))(
  "a config that cannot be followed for want of descriptors is reported, and kept",
  async () => {
    const config = 'session_serialization false\nkeybinds { normal { bind "Alt t" { WriteChars "kept"; }; }; }\n';
    await using mux = await startSession({ columns: 200, config });
    await mux.home.run([`--pid=${await mux.serverPid()}`, "--nofile=3:"], { program: "prlimit" });
    mux.home.write(".config/girih/config.kdl", "");
    await mux.waitFor(/config.*too many open files/);
    mux.press("Alt t");
    await mux.waitFor("$ kept");
  },
);
