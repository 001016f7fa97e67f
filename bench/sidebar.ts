/**
 * Measures the time from an agent's printing a change of state to that change in the sidebar, while all agents stream.
 *
 *   bun bench/sidebar.ts [--agents 50] [--changes 40]
 *
 * The agents are scripts, which print ten lines a second and animate their titles. They are spread over the client's
 * session, another in its server, and one in a second server.
 */
import { loadavg } from "node:os";
import { parseArgs } from "node:util";
import { startSession } from "../test/support/session.ts";
import { percentile } from "./support/statistics.ts";

const { values } = parseArgs({
  options: { agents: { type: "string", default: "50" }, changes: { type: "string", default: "40" } },
});

/** The time zone is part of a server's name. */
const SESSIONS = { test: {}, neighbour: {}, distant: { TZ: "Asia/Tokyo" } };
/** It changes state when its file appears or goes, and writes down when it did. */
const STREAMER = String.raw`#!/usr/bin/perl
use Time::HiRes qw(time sleep);
$| = 1;
my $was = 0;
for (my $line = 0; ; $line++) {
  my $is = -e "$ENV{HOME}/block-$ARGV[0]" ? 1 : 0;
  if ($is != $was) { open my $file, ">", "$ENV{HOME}/changed"; print $file time * 1000; close $file; }
  print "\e]0;step $line\a", "word " x 15, "\n", $is ? "Go on?\n" : "";
  $was = $is;
  sleep 0.1;
}`;
const DECLARATION = `agent "streamer" { rule state="blocked" screen="^Go on" lines=2; rule state="working" screen="word"; }`;

const files = { "bin/streamer": STREAMER, ".config/girih/agents.kdl": DECLARATION };
await using mux = await startSession({ columns: 160, rows: 50, files });
const { home } = mux;
const names = Object.keys(SESSIONS);
for (const [name, env] of Object.entries(SESSIONS).slice(1)) await home.run(["attach", "-b", name], { env });
for (let index = 0; index < Number(values.agents); index++)
  await home.run([
    "-s",
    names[index % names.length]!,
    "action",
    "new-tab",
    "--",
    `${home.path}/bin/streamer`,
    `${index}`,
  ]);
mux.press("Alt s", "Esc");
await mux.waitFor("working");

for (const [index, name] of names.entries()) {
  const delays: number[] = [];
  const flag = Bun.file(`${home.path}/block-${index}`);
  for (let change = 0; change < Number(values.changes) / 2; change++) {
    for (const isBlocked of [true, false]) {
      await Bun.sleep(Math.random() * 200);
      await (isBlocked ? flag.write("") : flag.delete());
      await (isBlocked ? mux.waitFor("Needs you") : mux.waitForGone("Needs you"));
      delays.push(Date.now() - Number(home.read("changed")));
    }
  }
  const [median, high, most] = [50, 95, 100].map((rank) => percentile(delays, rank).toFixed(0));
  console.log(`${name}: median ${median} ms, 95% ${high} ms, most ${most} ms (load ${loadavg()[0]!.toFixed(1)})`);
}
