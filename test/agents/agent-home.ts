import { dirname } from "node:path";
import { createHome, EXECUTABLE, type Home, type RunOptions } from "../support/home.ts";
import type { Setup } from "./setups.ts";

/** No hooks, those of `girih agent install`, or those that users wrote by hand from the manual of 0.1. */
export const HOOKS = ["none", "installed", "by-hand"] as const;
export type Hooks = (typeof HOOKS)[number];

export const PROJECT = "project";

export function hasHooks(setup: Setup, hooks: Hooks): boolean {
  return hooks === "none" || (hooks === "installed" ? setup.installs === true : setup.byHand !== undefined);
}

/** Runs girih, or another program, which must succeed. */
export async function succeed(home: Home, args: readonly string[], options?: RunOptions): Promise<string> {
  const { status, stdout, stderr } = await home.run(args, options);
  if (status !== 0) throw new Error(`${args.join(" ")} exited with status ${status}: ${stderr.trim()}`);
  return stdout;
}

export async function createRepository(home: Home): Promise<void> {
  const options = { program: "git", cwd: home.mkdir(PROJECT) };
  home.write(".gitconfig", "[user]\nname = Trial\nemail = trial@example.invalid\n");
  await succeed(home, ["init", "--quiet", "--initial-branch", "main"], options);
  await succeed(home, ["commit", "--quiet", "--allow-empty", "--message", "Start"], options);
}

/** A private home with a git repository, in which these agents talk to the model at `url`. */
export async function createAgentHome(setups: readonly Setup[], url: string, hooks: Hooks): Promise<Home> {
  await using onFailure = new AsyncDisposableStack();
  const env = Object.assign({ SHELL: "/bin/bash" }, ...setups.map((setup) => setup.env(url)));
  const home = onFailure.use(createHome({ env: { ...env, PATH: `${dirname(EXECUTABLE)}:${process.env.PATH}` } }));
  for (const setup of setups) {
    const files = setup.files(url);
    if (hooks === "by-hand" && setup.byHand) {
      const { file, hooks } = setup.byHand;
      files[file] = { ...(files[file] as object | undefined), hooks };
    }
    for (const [path, content] of Object.entries(files))
      home.write(path, typeof content === "string" ? content : JSON.stringify(content));
  }
  await createRepository(home);
  if (hooks === "installed") await succeed(home, ["agent", "install", "--yes", ...setups.map(({ kind }) => kind)]);
  onFailure.move();
  return home;
}
