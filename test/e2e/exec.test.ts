import { describe, expect, test } from "bun:test";
import { realpathSync } from "node:fs";
import { needs, type Session, startHeadless } from "../support/index.ts";

const SHELLS = {
  bash: { vi: "set -o vi", define: "V=kept; f() { echo f$1; }" },
  zsh: { vi: "bindkey -v", define: "V=kept; f() { echo f$1; }" },
  fish: { vi: "fish_vi_key_bindings", define: "set V kept; function f; echo f$argv; end" },
  dash: { vi: "true", define: "V=kept; f() { echo f$1; }" },
  busybox: { vi: "set -o vi", define: "V=kept; f() { echo f$1; }" },
};

async function startShell(name: string): Promise<Session> {
  const files = { ".zshrc": "PS1='%~ %# '\n", ".config/fish/config.fish": "set fish_greeting\n" };
  const isApplet = name === "busybox";
  const config = `default_shell "${Bun.which(isApplet ? "dash" : name)}"\nscroll_buffer_size 100`;
  const session = await startHeadless({ config, files });
  if (isApplet) {
    await session.action("paste", "-p", "0", "--submit", "exec busybox sh");
    await session.run(["wait", "-p", "0", "--text", "BusyBox"]);
  }
  return session;
}

function exec(session: Session, line: string, ...flags: string[]) {
  return session.run(["exec", "--pane-id", "0", ...flags, "--", line]);
}

async function outputOf(session: Session, line: string): Promise<string> {
  const { status, stdout, stderr } = await exec(session, line, "--timeout", "20s");
  expect({ line, status, stderr }).toEqual({ line, status: 0, stderr: "" });
  return stdout;
}

/** Types a line, and waits as told for what comes after it. */
async function typeAndWait(session: Session, line: string, ...condition: string[]) {
  const { mark } = JSON.parse(await session.action("paste", "-p", "0", "--submit", "--json", "--", line));
  return session.run(["wait", "-p", "0", "--since", `${mark}`, "--timeout", "10s", ...condition]);
}

for (const [name, { vi, define }] of Object.entries(SHELLS)) {
  describe.if(needs(name))(name, () => {
    test("exec prints exactly the output, and the shell keeps its state", async () => {
      await using session = await startShell(name);
      expect(await exec(session, "echo out; echo err >&2; sh -c 'exit 7'")).toMatchObject({
        status: 7,
        stdout: "out\nerr\n",
      });
      expect(await outputOf(session, `cd /usr; ${define}`)).toBe("");
      expect(await outputOf(session, "pwd; f $V")).toBe(`${realpathSync("/usr")}\nfkept\n`);
      expect(await outputOf(session, "printf 'a\\tb  \\r\\n\\n\\rc'")).toBe("a\tb  \r\n\n\rc");
      expect(await outputOf(session, "printf '\\033[31mred\\033[m\\033]0;title\\a\\n'")).toBe("red\n");
      expect((await exec(session, "printf '\\033[31mred'", "--ansi")).stdout).toBe("\x1b[31mred");
      const numbers = Array.from({ length: 100_000 }, (_, index) => `${index + 1}\n`).join("");
      expect((await outputOf(session, "seq 100000")) === numbers).toBe(true);
    });

    test("exec takes any text as the line", async () => {
      await using session = await startShell(name);
      expect(await outputOf(session, `echo "it's" '"a"' "b!!" '' \\\\ # don't`)).toBe(`it's "a" b!!  \\\n`);
      expect(await outputOf(session, "echo 'é\t界!' # one\necho '100%'\n")).toBe("é\t界!\n100%\n");
      expect(await outputOf(session, `echo ${"x".repeat(6000)}`)).toBe(`${"x".repeat(6000)}\n`);
      for (const line of ["echo 'open", "if then )", "-x", `echo \${unset?}`]) {
        const { status, stdout, stderr } = await exec(session, line, "--timeout", "20s");
        expect({ line, failed: status !== 0, said: stdout !== "", stderr }).toEqual({
          line,
          failed: true,
          said: true,
          stderr: "",
        });
      }
      await outputOf(session, "sleep 100 &");
      expect(await outputOf(session, "echo after")).toBe("after\n");
    });

    test("exec sets aside what is half typed, in vi mode too", async () => {
      await using session = await startShell(name);
      await outputOf(session, "true");
      await session.action("write-chars", "-p", "0", "echo half");
      expect(await outputOf(session, "echo one")).toBe("one\n");
      await session.action("write-chars", "-p", "0", "--submit", "echo 'open");
      expect(await outputOf(session, "echo two")).toBe("two\n");
      // Nothing reads the terminal's answer, which is left on the line.
      await outputOf(session, "printf '\\033[c'; sleep 0.1");
      expect(await outputOf(session, "echo clean")).toBe("clean\n");
      await outputOf(session, vi);
      await session.action("write-chars", "-p", "0", "echo half");
      await session.action("send-keys", "-p", "0", "Esc", "0");
      expect(await outputOf(session, "echo three")).toBe("three\n");
      expect(await outputOf(session, "echo four")).toBe("four\n");
    });

    test("exec ends at Ctrl c, times out, and refuses a busy pane", async () => {
      await using session = await startShell(name);
      const running = exec(session, "sh -c 'echo begun; exec sleep 100'; echo more");
      await session.run(["wait", "-p", "0", "--regex", "^begun"]);
      expect((await exec(session, "echo no")).status).toBe(4);
      await session.action("send-keys", "-p", "0", "Ctrl c");
      const interrupted = await running;
      expect(interrupted).toMatchObject({ status: 130, stderr: "" });
      expect(interrupted.stdout).toBe("begun\n");

      expect(await exec(session, "printf so-far; sleep 100", "--timeout", "1s")).toMatchObject({
        status: 124,
        stdout: "so-far",
      });
      expect((await exec(session, "echo no")).status).toBe(4);
      await session.action("send-keys", "-p", "0", "Ctrl c");
      expect(await outputOf(session, "echo free")).toBe("free\n");

      for (const line of ["sleep 100", "read answer"]) {
        await session.action("paste", "-p", "0", "--submit", line);
        expect(await exec(session, "echo no")).toMatchObject({ status: 4, stdout: "" });
        await session.action("send-keys", "-p", "0", "Ctrl c");
        expect(await outputOf(session, "echo free")).toBe("free\n");
      }
    });

    test("exec does not take a suspended command for a success", async () => {
      await using session = await startShell(name);
      const running = exec(session, "sh -c 'echo begun; exec sleep 100'");
      await session.run(["wait", "-p", "0", "--regex", "^begun"]);
      await session.action("send-keys", "-p", "0", "Ctrl z");
      expect((await running).status).toBeGreaterThan(0);
      expect(await outputOf(session, "echo free")).toEndWith("free\n");
    });

    test("wait --since passes over the echo, and sees a quick command", async () => {
      await using session = await startShell(name);
      // The first is typed while the shell may still be starting.
      expect((await typeAndWait(session, "sleep 0.2; echo DONE", "--text", "DONE")).stdout).toMatch(/^(\$ )?DONE\n$/);
      expect((await typeAndWait(session, "sleep 0.2; echo DONE", "--regex", "DONE$")).stdout).toBe("DONE\n");
      const long = `true ${"word ".repeat(60)}; echo FAR`;
      expect((await typeAndWait(session, long, "--text", "FAR")).stdout).toBe("FAR\n");
      expect((await typeAndWait(session, "true \\\n&& echo ROWS", "--text", "ROWS")).stdout).toMatch(/^(> )?ROWS\n$/);
      expect((await typeAndWait(session, "nosuchcommand", "--text", "nosuchcommand")).stdout).toMatch(/found|Unknown/);
      for (const line of ["true", "cd /", "env true"])
        expect((await typeAndWait(session, line, "--state", "idle")).status).toBe(0);
      await typeAndWait(session, "sleep 0.3; echo slow", "--state", "idle");
      expect(await session.action("dump-screen", "-p", "0")).toMatch(/^slow$/m);
    });
  });
}

test("exec gives JSON, the status of a shell that exits, and an error where it has none", async () => {
  await using session = await startShell("bash");
  await session.action("new-pane", "--no-focus");
  const { stdout, status } = await exec(
    session,
    `echo '"é"'; seq 30000 | tail -c 100000 | tr -d '0-9\\n'; false`,
    "--json",
  );
  expect([JSON.parse(stdout), status]).toEqual([{ pane_id: "terminal_0", exit_status: 1, output: '"é"\n' }, 1]);
  expect(JSON.parse((await exec(session, "true", "--json")).stdout).output).toBe("");
  expect((await exec(session, "sh -c 'kill -INT $$'")).status).toBe(5);
  expect((await session.run(["exec", "--", "true"])).status).toBe(2);
  expect((await exec(session, "#".repeat(20_000))).status).toBe(2);
  expect((await exec(session, "exit 9")).status).toBe(9);
  expect((await exec(session, "true")).status).toBe(3);
});

test("wait --since takes a program's copy of what was typed for an answer, and the terminal's for none", async () => {
  await using session = await startShell("bash");
  await typeAndWait(session, "echo ready; head -n 1; sleep 100", "--text", "ready");
  expect((await typeAndWait(session, "hello", "--text", "hello")).status).toBe(0);
  expect((await typeAndWait(session, "unread", "--text", "unread", "--quiet", "300ms", "--json")).stdout).toContain(
    '"quiet"',
  );
});

test("exec waits for a slow prompt after an exec", async () => {
  await using session = await startShell("bash");
  await outputOf(session, "PROMPT_COMMAND='sleep 3'");
  expect(await outputOf(session, "PROMPT_COMMAND=; echo next")).toBe("next\n");
});
