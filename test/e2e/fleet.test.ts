import { expect, test } from "bun:test";
import { createRepository } from "../agents/agent-home.ts";
import { FAULTLESS, playFleet } from "../agents/fleet.ts";
import { createHome, needs } from "../support/index.ts";
import { STAND_IN_FILES, standInEnv, standInLog } from "../support/stand-in-agent.ts";

test.if(needs("git"))(
  "nine agents in worktrees take fifty prompts once each, and go on after a power cut",
  async () => {
    await using home = createHome();
    for (const [path, text] of Object.entries(STAND_IN_FILES)) home.write(path, text);
    Object.assign(home.env, standInEnv(home));
    await createRepository(home);

    const result = await playFleet({
      home,
      kinds: [
        { kind: "standin" },
        { kind: "standin", args: ["--trust"], dialogs: [{ shows: /Enter for yes/, keys: ["y"] }] },
        { kind: "standin", args: ["--inline"] },
      ],
      arrivals: () => standInLog(home).flatMap(({ prompt }) => prompt?.replace("scene-hello-", "") ?? []),
      count: /FINISHED prompts=(\d+)/,
    });

    expect(result).toEqual(FAULTLESS);
  },
  120_000,
);
