import { expect, test } from "bun:test";
import { join } from "node:path";
import { EXECUTABLE, PROJECT_ROOT } from "../support/index.ts";

test.skipIf(process.platform !== "linux")(
  "random use, with server kills, causes no exception, loses no shell and never hangs",
  async () => {
    const flags = ["--executable", EXECUTABLE, "--minutes", "0.25", "--seed", "1"];
    const soak = Bun.spawn([process.execPath, join(PROJECT_ROOT, "bench/soak.ts"), ...flags], { stderr: "pipe" });

    expect(await soak.stderr.text()).toBe("");
    expect(await soak.stdout.text()).toContain("No exception, lost shell or hang.");
    expect(await soak.exited).toBe(0);
  },
);
