import { expect } from "bun:test";
import type { PaneInfo } from "../../../src/protocol/info.ts";
import type { Home } from "../../support/index.ts";

/** A session that is started with these gets a server of its own. */
export const ELSEWHERE = { TZ: "Asia/Tokyo" };
export const [FOCUS_IN, FOCUS_OUT] = ["\x1b[I", "\x1b[O"];
export const TOAST = "to go there";

export async function act(home: Home, session: string, ...args: string[]): Promise<string> {
  const { status, stdout, stderr } = await home.run(["-s", session, "action", ...args]);
  expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
  return stdout;
}

export async function startOther(home: Home, name: string, env = {}, ...args: string[]): Promise<void> {
  expect(await home.run(["attach", "-b", name, ...args], { env })).toMatchObject({ status: 0 });
}

export async function report(home: Home, session: string, pane: number, ...states: string[]): Promise<void> {
  for (const state of states) await act(home, session, "set-pane-state", state, "-p", `${pane}`);
}

export async function paneOf(home: Home, session: string, pane: number): Promise<PaneInfo> {
  const panes: PaneInfo[] = JSON.parse(await act(home, session, "list-panes", "--json"));
  return panes.find(({ id, is_plugin }) => id === pane && !is_plugin)!;
}
