import { expect, test } from "bun:test";
import { eventually, startHeadless } from "../support/index.ts";
import { runScript } from "../support/reader.ts";

test("restart-pane ends the program and starts it again over its history, which clear --history drops", async () => {
  await using mux = await startHeadless();
  const pane = await runScript(
    mux,
    `echo $$ >>${mux.home.path}/pids; echo run $$; seq 200; echo end $$; exec sleep 1000`,
  );
  const dump = () => mux.action("dump-screen", "--full", "-p", pane);
  await eventually(async () => expect(await dump()).toContain("end"));
  await mux.action("restart-pane", "-p", pane);
  const [first, second] = await eventually(() => /^(\d+)\n(\d+)\n$/.exec(mux.home.read("pids"))?.slice(1) ?? null);
  const runs = async () => (await dump()).match(/(run|end) \d+/g);
  await eventually(async () => expect(await runs()).toEqual([`run ${first}`, `run ${second}`, `end ${second}`]));
  await eventually(() => !mux.home.processes().some(({ pid }) => pid === Number(first)));
  await mux.action("clear", "--history", "-p", pane);
  expect(await runs()).toEqual([`end ${second}`]);
});
