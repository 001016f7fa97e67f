import { describe, expect, test } from "bun:test";
import { eventually, type Session, startHeadless, startSession } from "../support/index.ts";
import { Reader, runScript, sendLine } from "../support/reader.ts";

const wait = (mux: Session, pane: string, ...args: string[]) => mux.run(["wait", "-p", pane, ...args]);
const waited = async (mux: Session, pane: string, ...args: string[]) =>
  JSON.parse((await wait(mux, pane, "--json", ...args)).stdout);
const matchers = (mux: Session) => mux.home.processes().filter(({ command }) => command.endsWith("--matcher"));

/** Returns once the server has the request, which shows in the process that it starts for a regex. */
async function begin(mux: Session, pane: string, ...args: string[]) {
  const before = matchers(mux).length;
  const result = wait(mux, pane, ...args, ...(args.includes("--regex") ? [] : ["--regex", "^never$"]));
  await eventually(() => matchers(mux).length > before);
  return { result };
}

describe("waiting for a line", () => {
  test("one that is in the history counts, joined across its rows", async () => {
    await using mux = await startHeadless({ columns: 40, rows: 10 });
    const line = `start ${"word ".repeat(20)}end`;
    const pane = await runScript(mux, `echo ${line}; seq 5000; echo done; cat`);
    await wait(mux, pane, "--text", "done");
    expect(await wait(mux, pane, "--text", "word end")).toEqual({ status: 0, stdout: `${line}\n`, stderr: "" });
    expect(await waited(mux, pane, "--regex", "^start.*end$", "--timeout", "0")).toEqual({
      pane_id: pane,
      matched: "regex",
      line,
      exit_status: null,
      state: expect.any(String),
      mark: expect.any(Number),
    });
  });

  test("a prompt is found with the space that ends it", async () => {
    await using mux = await startHeadless();
    const pane = await runScript(mux, "printf 'Password: '; cat");
    expect((await wait(mux, pane, "--text", "Password: ")).stdout).toBe("Password:\n");
  });

  test("--since leaves out what was written before the mark, even when it scrolls", async () => {
    await using mux = await startHeadless();
    const pane = await runScript(mux, "echo result 1; read _; seq 100; echo result 2; cat");
    await wait(mux, pane, "--text", "result 1");
    const mark = await sendLine(mux, pane);
    expect((await wait(mux, pane, "--text", "result", "--since", mark)).stdout).toBe("result 2\n");
    expect((await wait(mux, pane, "--text", "result 1", "--since", mark, "--timeout", "20ms")).status).toBe(124);
  });

  test("a regex may use lookaround, backreferences and Unicode properties", async () => {
    await using mux = await startHeadless();
    const pane = await runScript(mux, "echo 'cost 12 13'; echo 'cost 14 14'; echo é-x; cat");
    expect((await wait(mux, pane, "--regex", "(?<=cost )(\\d+) \\1(?!\\d)")).stdout).toBe("cost 14 14\n");
    expect((await wait(mux, pane, "--regex", "^\\p{L}-")).stdout).toBe("é-x\n");
    expect((await wait(mux, pane, "--regex", "é\\-x")).stdout).toBe("é-x\n");
  });

  test("one that a flood pushes out of a short history is seen, and the history stays short", async () => {
    await using mux = await startHeadless({ config: "scroll_buffer_size 5" });
    const pane = await runScript(mux, "read _; seq 200000; echo done; cat");
    const byText = await begin(mux, pane, "--text", "123456");
    const byRegex = await begin(mux, pane, "--regex", "^15432(?=1)");
    await sendLine(mux, pane);
    expect((await byText.result).stdout).toBe("123456\n");
    expect((await byRegex.result).stdout).toBe("154321\n");
    await wait(mux, pane, "--text", "done");
    expect((await mux.action("dump-screen", "--full", "-p", pane)).split("\n").length).toBeLessThan(60);
  });

  test("text in the middle of an endless line is seen", async () => {
    await using mux = await startHeadless({ config: "scroll_buffer_size 5" });
    const pane = await runScript(mux, "read _; seq 200000 | tr '\\n' ,; cat");
    const { result } = await begin(mux, pane, "--text", ",99999,100000,");
    await sendLine(mux, pane);
    expect((await result).stdout).toContain(",99999,100000,");
  });

  test("it is seen on the alternate screen, and on the main one when that comes back", async () => {
    await using mux = await startHeadless();
    const pane = await runScript(mux, "printf 'below\\n\\033[?1049habove'; read _; printf '\\033[?1049l'; cat");
    expect((await wait(mux, pane, "--text", "above")).status).toBe(0);
    const { result } = await begin(mux, pane, "--text", "below");
    await sendLine(mux, pane);
    expect((await result).stdout).toBe("below\n");
  });

  test("the last words of a pane that closes count, during the wait and just before it", async () => {
    await using mux = await startHeadless();
    const pane = await runScript(mux, "read _; seq 3000; echo farewell", "--close-on-exit");
    const { result } = await begin(mux, pane, "--regex", "^fare", "--exit");
    await sendLine(mux, pane);
    expect((await result).stdout).toBe("farewell\n");
    await wait(mux, pane, "--exit");
    expect((await wait(mux, pane, "--text", "farewell")).status).toBe(0);
    expect((await wait(mux, pane, "--text", "other")).status).toBe(5);
  });

  test("a catastrophic regex holds up nobody else, and ends with its caller", async () => {
    await using mux = await startSession();
    const pane = await runScript(mux, `yes ${"a".repeat(60)}! | head -5000; echo done; cat`, "--no-focus");
    // A line that has only half arrived would match.
    await wait(mux, pane, "--text", "done");
    await using caller = new Reader(mux, "wait", "-p", pane, "--regex", "^(a+)+\\1$");
    await eventually(() => matchers(mux).length === 1);
    await mux.type("echo $((6 * 7))\r");
    await mux.waitFor("42");
    expect((await wait(mux, pane, "--regex", "a!$")).status).toBe(0);
    expect((await wait(mux, pane, "--regex", "^(a+)+\\1$", "--timeout", "10ms")).status).toBe(124);
    caller.child.kill();
    await eventually(() => matchers(mux).length === 0);
  });

  test("a regex that never finishes is stopped, and says so", async () => {
    await using mux = await startHeadless();
    const pane = await runScript(mux, `seq -f ${"a".repeat(200)}%g 2000; cat`);
    const { status, stderr } = await wait(mux, pane, "--regex", `(a*)${"a*".repeat(11)}\\1(?=\\d{5})`);
    expect([status, stderr]).toEqual([1, expect.stringContaining("The regex was stopped")]);
  });
});

describe("waiting for an exit", () => {
  test.each([[[]], [["--close-on-exit"]]])("gives the status, before and after it (%p)", async (flags) => {
    await using mux = await startHeadless();
    const pane = await runScript(mux, "read _; exit 7", ...flags);
    const { result } = await begin(mux, pane, "--exit");
    await sendLine(mux, pane);
    expect(await result).toEqual({ status: 0, stdout: "7\n", stderr: "" });
    expect(await waited(mux, pane, "--exit")).toMatchObject({ matched: "exit", exit_status: 7, state: "exited" });
    expect((await wait(mux, pane, "--state", "exited")).stdout).toBe("exited\n");
  });

  test("a pane that has just closed is still known by its purpose", async () => {
    await using mux = await startHeadless();
    const pane = await runScript(mux, "exit 7", "--close-on-exit", "--purpose", "job");
    await wait(mux, pane, "--exit");
    expect((await mux.run(["wait", "--pane-purpose", "job", "--exit"])).stdout).toBe("7\n");
  });

  test("the session's last pane gives its status too", async () => {
    await using mux = await startHeadless();
    const { result } = await begin(mux, "0", "--exit");
    await sendLine(mux, "0", "exit 3");
    expect((await result).stdout).toBe("3\n");
  });

  test("a pane that is closed while it runs has no status", async () => {
    await using mux = await startHeadless();
    const pane = await runScript(mux, "cat");
    const { result } = await begin(mux, pane, "--text", "other");
    await mux.action("close-pane", "-p", pane);
    expect((await result).status).toBe(5);
    expect(await wait(mux, pane, "--exit")).toMatchObject({ status: 5, stderr: expect.stringContaining("not known") });
    expect(await waited(mux, pane, "--state", "exited")).toMatchObject({ matched: "state", exit_status: null });
  });
});

describe("waiting for quiet or a state", () => {
  test("quiet comes only after the output has stopped", async () => {
    await using mux = await startHeadless();
    const pane = await runScript(mux, "yes");
    expect((await wait(mux, pane, "--quiet", "1m", "--timeout", "50ms")).status).toBe(124);
    expect(await wait(mux, "0", "--quiet", "20ms")).toEqual({ status: 0, stdout: "", stderr: "" });
  });

  test("a state counts when it comes, and since a mark only if it came after that", async () => {
    await using mux = await startHeadless();
    const pane = await runScript(mux, "cat");
    const { result } = await begin(mux, pane, "--state", "idle,blocked");
    await mux.action("set-pane-state", "blocked", "-p", pane);
    expect((await result).stdout).toBe("blocked\n");
    const mark = await sendLine(mux, pane);
    expect((await wait(mux, pane, "--state", "blocked", "--since", mark, "--timeout", "0")).status).toBe(124);
    await mux.action("set-pane-state", "idle", "-p", pane);
    await mux.action("set-pane-state", "working", "-p", pane);
    expect((await wait(mux, pane, "--state", "idle", "--since", mark)).stdout).toBe("idle\n");
  });

  test("a bell is a call for attention", async () => {
    await using mux = await startHeadless();
    const pane = await runScript(mux, "read _; printf '\\a'; cat", "--no-focus");
    const mark = await sendLine(mux, pane);
    expect(await waited(mux, pane, "--attention", "--since", mark)).toMatchObject({ matched: "attention" });
  });
});

describe("a wait that fails", () => {
  test("says why in its status, and in JSON if asked", async () => {
    await using mux = await startHeadless();
    const ended = await runScript(mux, "true");
    const cases: [number, string, string, ...string[]][] = [
      [2, "invalid", "0"],
      [2, "invalid", "0", "--regex", "("],
      [2, "invalid", "0", "--text", "a\nb"],
      [2, "invalid", "plugin_0", "--text", "a"],
      [3, "not_found", "99", "--exit"],
      [5, "gone", ended, "--text", "other"],
      [124, "timeout", "0", "--exit", "--timeout", "10ms"],
    ];
    for (const [expected, error, pane, ...args] of cases) {
      const { status, stdout, stderr } = await wait(mux, pane, "--json", ...args);
      expect([status, stdout, JSON.parse(stderr).error]).toEqual([expected, "", error]);
    }
  });

  test("the end of the session ends it, and leaves no process", async () => {
    await using mux = await startHeadless();
    const { result } = await begin(mux, "0", "--text", "other");
    await mux.home.run(["kill-session", "test"]);
    expect(await result).toMatchObject({ status: 1, stderr: expect.stringContaining("ended during the wait") });
    await eventually(() => mux.home.processes().length === 0);
  });
});

describe("dump-screen", () => {
  test("--lines counts joined lines from the last that is not blank, wherever the view is", async () => {
    await using mux = await startHeadless({ columns: 40, rows: 12 });
    const long = "abc ".repeat(20).trim();
    const pane = await runScript(mux, `seq 100; echo ${long}; echo done; echo; cat`);
    await wait(mux, pane, "--text", "done");
    await mux.action("scroll-to-top", "-p", pane);
    const dump = (...args: string[]) => mux.action("dump-screen", "-p", pane, ...args);
    expect(await dump("--lines", "3")).toBe(`100\n${long}\ndone\n`);
    expect(await dump("--lines", "50")).toStartWith("53\n54\n");
    expect(await dump("--lines", "500")).toBe(await dump("--full"));
    expect(await dump("--no-join")).toMatch(/\nabc[abc ]*\n[abc ]+\n[abc \n]*done\n$/);
    expect(await dump("--no-join", "--lines", "2")).toMatch(/^[abc ]{1,40}\ndone\n$/);
  });

  test("--since keeps the lines written after a mark, and not those that only scrolled", async () => {
    await using mux = await startHeadless({ columns: 40, rows: 12 });
    const pane = await runScript(mux, "stty -echo; echo old; read _; seq 30; cat");
    await wait(mux, pane, "--text", "old");
    const mark = await sendLine(mux, pane);
    await wait(mux, pane, "--text", "30");
    const numbers = Array.from({ length: 30 }, (_, index) => `${index + 1}\n`).join("");
    expect(await mux.action("dump-screen", "-p", pane, "--since", mark)).toBe(numbers);
    expect(await mux.action("dump-screen", "-p", pane, "--since", mark, "--lines", "2")).toBe("29\n30\n");
  });
});

describe("waiting for several panes", () => {
  test("says which one met the condition, outlives one that ends, and runs one matcher", async () => {
    await using mux = await startHeadless();
    const [ending, silent] = [await runScript(mux, "read _"), await runScript(mux, "read _")];
    const printing = await runScript(mux, "read _; echo done-$((6*7)); cat");
    const { result } = await begin(mux, ending, silent, "-p", printing, "--regex", "^done-42$", "--timeout", "1h");
    await sendLine(mux, ending, "\n");
    await wait(mux, ending, "--exit");
    expect(matchers(mux)).toHaveLength(1);
    await sendLine(mux, printing, "\n");
    expect(await result).toEqual({ status: 0, stdout: `${printing}\tdone-42\n`, stderr: "" });
    await eventually(() => matchers(mux).length === 0);
  });

  test("takes purposes, and checks its guards against each pane", async () => {
    await using mux = await startHeadless();
    await runScript(mux, "read _", "--purpose", "slow");
    const quick = await runScript(mux, "exit 3", "--purpose", "quick");
    const both = ["wait", "--pane-purpose", "slow", "--pane-purpose", "quick", "--exit"];
    expect((await mux.run(both)).stdout).toBe(`${quick}\t3\n`);
    expect((await mux.run([...both, "--if-purpose", "slow"])).stderr).toContain(`Pane ${quick} has the purpose`);
  });

  test("fails if one is missing, if all have ended, or when time is up", async () => {
    await using mux = await startHeadless();
    const [first, second] = [await runScript(mux, "exit 0"), await runScript(mux, "exit 0")];
    await Promise.all([first, second].map((pane) => wait(mux, pane, "--exit")));
    expect((await wait(mux, first, "99", "--exit")).stderr).toContain("has no pane terminal_99");
    expect((await wait(mux, first, second, "--text", "never")).status).toBe(5);
    expect(await wait(mux, first, "0", "--text", "never", "--timeout", "0.00001h")).toMatchObject({
      status: 124,
      stderr: expect.stringContaining("2 panes timed out after 0.036 s"),
    });
  });
});
