import { describe, expect, test } from "bun:test";
import { join } from "node:path";
import { chartOf } from "../../bench/compare/chart.ts";
import { answerMarker, promptMarker, promptSetting } from "../../bench/compare/markers.ts";
import { type Plan, readOptions } from "../../bench/compare/options.ts";
import { parseReport, type Report, type Row, ratioOf, rounded } from "../../bench/compare/report.ts";
import { tableOf } from "../../bench/compare/table.ts";
import { interleave } from "../../bench/compare/turns.ts";
import { linesOf, outputOf, WORKLOADS } from "../../bench/compare/workloads.ts";
import { median } from "../../bench/support/statistics.ts";
import { TerminalAnswers } from "../../bench/support/terminal-answers.ts";
import { createHome, EXECUTABLE, PROJECT_ROOT } from "../support/index.ts";
import { taggedProcesses } from "../support/processes.ts";

function row(label: string, samples: Row["samples"], role: Row["role"] = "headline"): Row {
  return { measure: "some", label, unit: "ms", role, samples };
}

const REPORT: Report = {
  version: 1,
  machine: "a <small> machine",
  runs: 3,
  quick: false,
  programs: { girih: "girih 1", tmux: "tmux 3", zellij: "zellij 0" },
  rows: [
    row("Printing", { girih: [90, 100, 110], tmux: [400, 400, 400], zellij: [50, 50, 50] }),
    row("Waking", { girih: [0, 0, 0], tmux: [0, 0, 0] }, "detail"),
  ],
  failures: [{ measure: "some", program: "zellij", reason: "It hung." }],
};

describe("workloads", () => {
  test.each([...WORKLOADS])("$name is the same each time, of the size asked for, and has no marker", (workload) => {
    const output = outputOf(workload, 4);
    expect(output === outputOf(workload, 4)).toBe(true);
    expect(Math.abs(Buffer.byteLength(output) - 4e6)).toBeLessThan(0.6e6);
    expect(/[\u1400-\u167f]/.test(output)).toBe(false);
  });

  test("the lines for a history all differ, so that those that are kept can be counted", () => {
    const lines = linesOf(10_000, 80).trimEnd().split("\n");
    expect(new Set(lines).size).toBe(10_000);
    expect(lines.every((line) => line.trimEnd().length === 80)).toBe(true);
  });
});

describe("playing the terminal", () => {
  test("markers are one cell wide, and no answer is a prompt", () => {
    const markers = Array.from({ length: 100 }, (_, index) => [promptMarker(index), answerMarker(index * 4)]).flat();
    expect(new Set(markers).size).toBe(200);
    expect(markers.every((marker) => Bun.stringWidth(marker) === 1)).toBe(true);
  });

  test("the command that sets a prompt does not show it", () => {
    const setting = promptSetting(promptMarker(1));
    expect(setting).not.toContain(promptMarker(1));
    expect(Bun.spawnSync(["sh", "-c", `${setting}; printf %s "$PS1"`]).stdout.toString()).toBe(`${promptMarker(1)} `);
  });

  test("each question is answered once, wherever the output is cut", () => {
    const output = "a\x1b[0c\x1b[18t\x1b[31m\x1b[?2026$p\x1b]11;?\x1b\\\x1b]4;255;?\x07b";
    for (let cut = 0; cut <= output.length; cut++) {
      const answers = new TerminalAnswers();
      const sent = [output.slice(0, cut), output.slice(cut)].map((part) => answers.to(part, { columns: 9, rows: 4 }));
      expect(sent.join("")).toBe(
        "\x1b[?62;22c\x1b[8;4;9t\x1b[?2026;2$y\x1b]11;rgb:0000/0000/0000\x1b\\\x1b]4;255;rgb:cccc/cccc/cccc\x07",
      );
    }
  });

  test("each run starts with the next program", () => {
    expect(interleave([..."abc"], 4).join("")).toBe("abcbcacababc");
  });
});

describe("options", () => {
  const find = (command: string) => (/girih$|tmux$/.test(command) ? command : null);
  const planOf = (...args: string[]) => readOptions(args, "/here", find).source as Plan;

  test("a peer that is not installed is left out, and a path is taken from the caller's folder", () => {
    const { programs, missing } = planOf("--tmux", "peers/tmux");
    expect(programs[1]).toEqual({ name: "tmux", executable: "/here/peers/tmux" });
    expect(missing).toEqual(["zellij"]);
  });

  test("--only takes measures and groups, each once", () => {
    const { measures } = planOf("--only", "memory,idle,cli");
    expect(measures.map(({ name }) => name)).toEqual(["cli", "idle", "memory-full", "sessions"]);
  });

  test.each([
    ["--only speed", 'no measure "speed"'],
    ["--runs 0", "whole number"],
    ["--runs many", "whole number"],
    ["--zellij /nowhere", "no executable /nowhere"],
    ["--from saved.json --quick", "takes no --quick"],
  ])("%s is refused", (args, reason) => {
    expect(() => planOf(...args.split(" "))).toThrow(reason);
  });
});

describe("reports", () => {
  test("a ratio is of medians, and there is none against a zero or a failure", () => {
    expect([median([3, 1, 2]), median([4, 1])]).toEqual([2, 2.5]);
    expect(REPORT.rows.map((each) => ratioOf(each, "tmux"))).toEqual([0.25, undefined]);
    expect(ratioOf(REPORT.rows[1]!, "zellij")).toBeUndefined();
    expect([0.04567, 99.7, 1234.5].map((value) => rounded(value, 2))).toEqual(["0.046", "100", "1235"]);
  });

  test("the table has medians, spreads, ratios and failures", () => {
    expect(tableOf(REPORT).split("\n")).toEqual([
      "                  girih    tmux 3   zellij 0   girih/tmux   girih/zellij",
      "Printing, ms   100 ±10%   400 ±0%     50 ±0%        0.25x             2x",
      "Waking, ms            0         0          -            -              -",
      "",
      "Medians of 3 runs on a <small> machine. Lower is better; ± is half the range.",
      "zellij failed some: It hung.",
    ]);
  });

  test("the chart's bars go left for a win and right for a loss, by the logarithm of the ratio", () => {
    const chart = chartOf(parseReport(`\n> girih bench\n\n${JSON.stringify(REPORT)}`));
    const boxes = [...chart.matchAll(/<rect x="(\d+)" y="\d+" width="(\d+)"/g)];
    const [win, loss] = boxes.slice(-2).map(([, x, width]) => ({ x: Number(x), width: Number(width) }));
    expect(win!.x + win!.width).toBe(loss!.x);
    expect(win!.width).toBe(2 * loss!.width);
    expect(chart).toContain("a &lt;small&gt; machine");
    expect(chart).not.toContain("Waking");
  });

  test("other JSON is no report, and one without peers has no chart", () => {
    expect(() => parseReport("null")).toThrow("not a report");
    expect(() => chartOf({ ...REPORT, programs: { girih: "girih 1" } })).toThrow("no ratio");
  });
});

test.if(process.platform === "linux")(
  "girih alone is measured, the peers are missed, and nothing is left",
  async () => {
    await using home = createHome();
    // An empty PATH hides the peers, and also marks all that the benchmark starts.
    const PATH = join(home.path, "nothing");
    const bench = [
      join(PROJECT_ROOT, "bench/compare.ts"),
      "--girih",
      EXECUTABLE,
      "--only",
      "start",
      "--quick",
      "--json",
    ];
    const child = Bun.spawn([process.execPath, ...bench], { env: { PATH }, stderr: "pipe" });

    expect(await child.stderr.text()).toMatch(/no tmux on PATH.*\n.*no zellij on PATH/);
    expect(await child.exited).toBe(0);
    expect(parseReport(await child.stdout.text()).rows).toMatchObject([
      { measure: "start", samples: { girih: [expect.any(Number)] } },
    ]);
    expect(taggedProcesses(`PATH=${PATH}`)).toEqual([]);
  },
);
