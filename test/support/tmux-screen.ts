import { createTmux } from "./tmux.ts";

/** A client attached to the session `s`, whose window `w` runs cat. The status line has no clock. */
export async function attachedTmux(columns: number, rows: number) {
  const tmux = createTmux();
  await tmux.ok("new-session", "-d", "-s", "s", "-n", "w", "cat", ";", "set", "-g", "status-right", "");
  const screen = tmux.open(["attach"], { columns, rows });
  await screen.waitFor("[s] 0:w*");
  return { ...tmux, screen };
}
