// The right values are those of tmux 3.6a, but where a test says that girih differs.

import { afterAll, beforeAll, describe, expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { eventually } from "../support/eventually.ts";
import { createTmux, type Tmux } from "../support/tmux.ts";

describe("the language", () => {
  let tmux: Tmux;
  const display = (format: string) => tmux.ok("display", "-p", "-t", "main:", format);

  beforeAll(async () => {
    tmux = createTmux({ env: { TZ: "Europe/Berlin" } });
    await tmux.ok(..."new -d -s main -n one cat ; neww -d -n abc cat ; new -d -s aux -n z cat".split(" "));
    const values = {
      "@v": "abABab",
      "@empty": "",
      "@path": "/a/b c/d.txt/",
      "@wide": "日本語ab",
      "@styled": "#[fg=red]ab##cd#[default]ef",
      "@time": "1445765102",
      "@format": "#S %%",
      "@self": "#{E:@self}x",
      "@twice": "#{E:@twice}#{E:@twice}",
    };
    await tmux.ok(...Object.entries(values).flatMap((pair) => ["set", "-g", ...pair, ";"]));
    await tmux.ok(..."setenv -g A global ; setenv -g B global ; setenv -t main B own".split(" "));
  });
  afterAll(() => tmux[Symbol.asyncDispose]());

  test.each([
    ["#S:#I.#P #W #D ## #, #} #x #", "main:0.0 one %0 # , } #x #"],
    ["#[fg=#S]#S ##[#{session_name}]", "#[fg=#S]main ##[main]"],
    ["a#{==:b}c", "a"],
    ["a#{b", "a"],
    ["#{A} #{B} #{mouse} #{prefix} #{command-alias[0]} #{nothing}.", "global own 0 C-b split-pane=split-window ."],
    ["#{?@empty,a,@v,b,c} #{?1,a,b} #{?#S,a,b} #{?@empty,a}.", "b b a ."],
    ["#{==:a,a}#{!=:a,a}#{<:a,B}#{>=:a,a} #{&&:1,1,0}#{||:0,,x}#{!:0}#{!!:0.0}", "1001 0111"],
    ["#{m:a?c,a/c}#{m:[!a]*,a}#{m/i:A*,ab}#{m/r:[\\d],\\}#{m/r:(,(}#{m/r:a),a)}#{m/r:\\<a**,a}", "1011011"],
    ["#{m/r:^[[:alpha:]]+$,café}#{m:[[:upper:]]*,École}#{m:[[:lower:]]*,École}", "110"],
    ["#{s/a(.)/\\1x/i:@v} #{s/b*/-/:@v} #{s/a|ab/x/:@v} #{s/^./x/;s|B|#,|:@v}", "bxBxbx a-A-B-a- xABx xbA,ab"],
    ["#{e|*|f|4:5.5,3} #{e|%%:7,3} #{e|/:-1,3} #{e|*|f:0.125,1} #{e|/|f:1,0} #{e|+:a,1}.", "16.5000 1 0 0.12 inf ."],
    ["#{a:98}#{a:31} #{c:red} #{c:colour100} #{c:AliceBlue} #{R:ab,3}", "b 800000 878700 f0f8ff ababab"],
    ["#{b:@path} #{d:@path} #{q:@path} #{q/h:@format}", "d.txt /a/b c /a/b\\ c/d.txt/ ##S %%"],
    ["#{n:@wide} #{w:@wide} #{=3:@wide} #{=/-3/..:@v} #{p-10:@wide}", "11 8 日 ..Bab   日本語ab"],
    ["#{=/5/..;=3:@v}", "abA.."],
    ["#{w:@styled} #{=3:@styled}", "7 #[fg=red]ab##"],
    ["#{t:@time} #{t/p:@time} #{t:@v}.", "Sun Oct 25 10:25:02 2015 Oct15 ."],
    ["#{l:#{?a,b#,c}##}", "#{?a,b#,c}#"],
    ["#{E:@format} #{n:#{E:@self}}", "main % 98"],
    ["#{S:#S} #{S/n:#S} #{W/nr:#W,[#W]} #{W:#{loop_last_flag}#{window_format}}", "mainaux auxmain [one]abc 0111"],
    ["#{N:abc}#{N:z}#{N/s:aux}", "101"],
  ])("%s", async (format, right) => {
    expect(await display(format)).toBe(right);
  });

  test("strftime is applied only where it is asked for, in the server's time zone", async () => {
    const listed = await tmux.ok("lsw", "-t", "aux", "-F", "%% #{T:@format} #{t/f/%Z %j:@time}");
    expect(listed).toBe("%% aux % CET 298");
  });

  test("a format that would take too much is refused", async () => {
    const refusal = (format: string) => tmux.error("display", "-p", format);
    expect(await refusal("#{E:@twice}")).toBe("format takes too long to expand");
    expect(await refusal("#{R:#{R:a,10000},10000}")).toBe("format expands to more than 16 MiB");
    expect(await refusal("#{p2000000000:@v}")).toBe("format expands to more than 16 MiB");
    expect(await refusal("#{m/r:(a)\\1,aa}")).toBe("back-references in regular expressions are not supported");
    expect(await display("#{m/r:^(a+)+$,#{R:a,5000}b}")).toBe("0");
  });

  test("display-message has its flags", async () => {
    expect(await tmux.ok("display", "-lp", "#S %%")).toBe("#S %%");
    expect(await tmux.ok("display", "-p", "-t", "main:1")).toMatch(/^\[main\] 1:abc, current pane 0 - \(\d\d:\d\d /);
    expect(await tmux.ok("display", "-p", "-t", "nothing:", "-F", "[#S]")).toBe("[]");
    expect(await tmux.ok("display", "-a", "-t", "aux:")).toContain("\nwindow_name=z\n");
    expect(await tmux.ok("display", "-pv", "-t", "aux:", "#S")).toContain("# format 'session_name' found: aux\n");
    expect(await tmux.error("display", "-F", "a", "b")).toBe("only one of -F or argument must be given");
    expect(await tmux.error("display", "-d", "x", "a")).toBe("delay invalid");
    expect(await tmux.error("display", "-I")).toBe("pane is not empty");
  });
});

test("display-message -I prints its input in an empty pane", async () => {
  await using tmux = createTmux();
  await tmux.ok("new", "-d", "cat", ";", "splitw", "");
  await tmux.run(["display", "-I"], { stdin: "from outside" });
  expect(await tmux.ok("capturep", "-p")).toStartWith("from outside\n");
});

async function expectFormat(tmux: Tmux, format: string, right: string): Promise<void> {
  await eventually(async () => expect(await tmux.ok("display", "-p", format)).toBe(right));
}

test("variables follow a pane's screen", async () => {
  await using tmux = createTmux();
  const modes = "\\033[?1049h\\033[?1002h\\033[?1006h\\033[3 q\\033[2;9r\\033[4h\\033]7;file://h/a%%20b\\007";
  await tmux.ok("new", "-d", "-x", "20", "-y", "10", `seq 15; printf '${modes}\\033[3;1Hfound\\033[3;2H'; exec cat`);
  await expectFormat(tmux, "#{cursor_x},#{cursor_y} #{cursor_character} #{cursor_shape}", "1,2 o underline");
  await expectFormat(tmux, "#{alternate_on} #{alternate_saved_y} #{history_size} #{pane_tabs}", "1 9 6 8,16");
  await expectFormat(tmux, "#{mouse_any_flag}#{mouse_button_flag}#{mouse_all_flag}#{mouse_sgr_flag}", "1101");
  await expectFormat(tmux, "#{scroll_region_upper}-#{scroll_region_lower} #{insert_flag}", "1-8 1");
  await expectFormat(tmux, "#{pane_path} #{C:oun} #{C/ri:^F} #{C:lost}", "file://h/a%20b 3 3 0");
});

test("text that is wrapped again grows upwards, and the cursor stays on its row", async () => {
  await using tmux = createTmux();
  await tmux.ok("new", "-d", "-x", "10", "-y", "3", "echo abcdef; exec cat");
  await expectFormat(tmux, "#{cursor_y} #{history_size}", "1 0");
  await tmux.ok("resize-window", "-x", "3");
  await expectFormat(tmux, "#{cursor_y} #{history_size} #{C:def}", "1 1 1");
  await tmux.ok("resize-window", "-x", "10");
  await expectFormat(tmux, "#{cursor_y} #{history_size} #{C:abcdef}", "1 0 1");
});

test("variables follow a pane's processes", async () => {
  await using tmux = createTmux();
  const folder = tmux.home.mkdir("inner");
  await tmux.ok("new", "-d", "-s", "main", "echo $$ $(tty) >facts; cd inner; exec sleep 60");
  await expectFormat(tmux, "#{pane_current_command} #{pane_current_path}", `sleep ${folder}`);
  await expectFormat(tmux, "#{pane_pid} #{pane_tty}", tmux.home.read("facts").trim());
  await expectFormat(tmux, "#{pane_start_path}", tmux.home.path);
  const [session, pane] = (await tmux.ok("display", "-p", "#{girih_session} #{girih_pane_id}")).split(" ");
  await tmux.home.run(["--session", session, "action", "set-pane-state", "--pane-id", pane, "blocked"]);
  await expectFormat(tmux, "#{girih_state}", "blocked");
});

describe("text from a pane", () => {
  const NAME = "a b;touch ran;'\"`touch ran`$(touch ran)\ntouch ran #(touch ran) #S %Y\\";

  async function startIn(tmux: Tmux): Promise<string> {
    const folder = tmux.home.mkdir(NAME);
    await tmux.run(["new", "-d", "cat"], { cwd: folder });
    return folder;
  }

  test("is not expanded again, though tmux would", async () => {
    await using tmux = createTmux();
    const folder = await startIn(tmux);
    await expectFormat(tmux, "#{E:pane_current_path}", folder);
    await expectFormat(tmux, "#{T:##I #{b:pane_current_path}}", `0 ${NAME}`);
    await expectFormat(tmux, "#{E:#{s/a b/c/;b:pane_current_path}}", NAME.replace("a b", "c"));
    await expectFormat(tmux, "#{E:#{?#{m:*touch*,#{pane_current_path}},##I,no}}", "0");
  });

  test("is not read as tmux's commands by run-shell -C", async () => {
    await using tmux = createTmux();
    await startIn(tmux);
    expect(await tmux.ok("run-shell", "-C", "display -p '#{b:pane_current_path}'")).toBe(NAME);
  });

  test.each([
    "#{b:pane_current_path}",
    "'#{b:pane_current_path}'",
    '"#{b:pane_current_path}"',
    "#{q;b:pane_current_path}",
    '"$(printf %s "#{b:pane_current_path}")"',
    "#{p1:#{b:pane_current_path}}",
  ])("reaches a shell as one word when it is written %s", async (word) => {
    await using tmux = createTmux();
    await startIn(tmux);
    await tmux.ok("run-shell", `printf '[%s]' ${word} >out`);
    expect(tmux.home.read("out")).toBe(`[${NAME}]`);
    expect(existsSync(join(tmux.home.path, "ran"))).toBe(false);
  });
});

describe("#()", () => {
  /** Expands a format, waits until the shell condition holds, and expands it again for the same client. */
  const twice = (format: string, condition: string) => [
    ...["display", "-p", format, ";"],
    ...["run", `until ${condition}; do sleep 0.02; done; sleep 0.3`, ";"],
    ...["display", "-p", format],
  ];

  test("gives nothing at first, and then the last line, in which no job is run", async () => {
    await using tmux = createTmux();
    await tmux.ok("new", "-d", "-s", "main", "cat");
    tmux.home.write("lines", "first\n#S#(touch ran)\n");
    expect(await tmux.ok(...twice("[#(cat lines; touch #S)]", "test -e main"))).toBe("[]\n[main]");
    expect(existsSync(join(tmux.home.path, "ran"))).toBe(false);
  });

  test("is drawn on the status line when it has printed, and again after refresh-client", async () => {
    await using tmux = createTmux();
    tmux.home.write("word", "first");
    await tmux.ok(..."new -d cat ; set status-interval 0 ; set status-right".split(" "), "[#(cat word)]");
    const screen = tmux.open(["attach"]);
    await screen.waitFor("[first]");
    tmux.home.write("word", "second");
    await tmux.ok("refresh-client", "-S");
    await screen.waitFor("[second]");
  });

  test("gives the latest line of a job that goes on, which ends when its client has left", async () => {
    await using tmux = createTmux();
    await tmux.ok("new", "-d", "cat");
    expect(await tmux.ok(...twice("#(echo a; echo b; touch said; exec sleep 4321)", "test -e said"))).toBe("\nb");
    await eventually(() => expect(JSON.stringify(tmux.home.processes())).not.toContain("4321"));
  });
});
