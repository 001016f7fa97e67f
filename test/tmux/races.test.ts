// Commands that come at once, or fail half way.

import { expect, test } from "bun:test";
import { eventually } from "../support/index.ts";
import { createTmux, type Tmux } from "../support/tmux.ts";

/** Both sides have the same panes in the same tabs. */
async function expectInStep(tmux: Tmux) {
  const names = (await tmux.ok("ls", "-F", "#S")).split("\n");
  for (const name of names) {
    const { stdout } = await tmux.home.run(["-s", name, "action", "list-panes", "--json"]);
    const girihs = JSON.parse(stdout).map(
      (pane: { id: number; tab_id: number }) => `${pane.tab_id} terminal_${pane.id}`,
    );
    const tmuxs = await tmux.ok("lsp", "-s", "-t", `=${name}`, "-F", "#{girih_tab_id} #{girih_pane_id}");
    expect(tmuxs.split("\n").sort()).toEqual(girihs.sort());
  }
}

test("terminals that all run new -A for one name share one session", async () => {
  await using tmux = createTmux();
  await tmux.ok("new", "-d", "-s", "first");
  await tmux.ok("run", "-bC", "new -d -s main", ";", "run", "-bC", "new -Ad -s main ; set -g @second done");
  await eventually(async () => expect(await tmux.ok("display", "-p", "#{@second} #{S:#S }")).toBe("done first main "));
});

test("a program that cannot start leaves no pane, window or session", async () => {
  await using tmux = createTmux();
  await tmux.ok("new", "-d", "-s", "a");
  const describe = () => tmux.ok("lsp", "-a", "-F", "#S:#I #D #{window_active} #{window_layout}");
  const before = await describe();
  for (const command of ["splitw", "neww", "new -d -s b"])
    expect(await tmux.error(...command.split(" "), "-c", "/no/such", "cat")).toContain("/no/such");
  await eventually(async () => expect(await describe()).toBe(before));
  expect((await tmux.home.run(["ls", "--short"])).stdout).toBe("a\n");
  await tmux.ok("new", "-d", "-s", "b");
});

test("both sides stay in step when many callers change them, and the server crashes among them", async () => {
  await using tmux = createTmux();
  await tmux.ok("new", "-d", "-s", "a", "-x", "200", "-y", "100", "cat", ";", "new", "-d", "-s", "b", "cat");
  await tmux.ok("set", "-g", "default-command", "cat");
  const pid = Number(await tmux.ok("display", "-p", "#{pid}"));
  const lines = ["neww -t a: ; splitw ; breakp -t b:", "neww -t b: ; movew -t a:", "neww -t a: ; splitw -h ; killp"];
  const callers = lines.map(async (line, index) => {
    for (let round = 0; round < 6; round++) {
      await Promise.all([tmux.run(line.split(" ")), tmux.home.run(["-s", "a", "action", "new-pane"])]);
      if (index === 0 && round === 2) process.kill(pid, "SIGKILL");
    }
  });
  await Promise.all(callers);
  await eventually(() => expectInStep(tmux));
  const ids = (await tmux.ok("lsp", "-a", "-F", "#D")).split("\n");
  expect(new Set(ids).size).toBe(ids.length);
});
