import { expect } from "bun:test";
import type { Home } from "./home.ts";

/** Sessions share a server only if their cache folders are the same. */
export async function startInOtherServer(home: Home, name: string): Promise<void> {
  const started = await home.run(["attach", "-b", name], { env: { XDG_CACHE_HOME: home.mkdir("other-cache") } });
  expect(started).toMatchObject({ status: 0, stderr: "" });
}
