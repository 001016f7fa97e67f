// The user's own modes, the words that shape a binding, and what only tmux's table needs.

import { failed, invalid } from "../../base/errors.ts";
import { nearestHint } from "../../base/nearest.ts";
import { startPrefix } from "../../session/focus/prefix.ts";
import { viewers } from "../../session/lookup.ts";
import { arg } from "../core/arg.ts";
import { defineAction } from "../core/define.ts";

export const enterMode = defineAction({
  name: "enter-mode",
  summary: "Enter a mode of your own, from the config. From the command line every client that has it does.",
  args: { name: arg.text({ positional: true, required: true, help: "The mode's name" }) },
  run({ session, client, caller }, { name }) {
    const clients = (caller ? viewers(session) : [client]).filter(({ config }) => config.userModes.has(name));
    if (clients.length === 0)
      throw invalid(
        `The config has no mode ${JSON.stringify(name)}.`,
        nearestHint(name, client.config.userModes.keys()),
      );
    for (const each of clients) startPrefix(session, each, name);
  },
});

const programs = arg.texts({ positional: true, required: true, help: "Their names, without a folder" });

/** The keyboard chooses a branch before anything runs. */
function onlyInBinding(): never {
  throw failed("A condition works only when its key is pressed.");
}

export const ifRunning = defineAction({
  name: "if-running",
  summary: "Start a branch of a binding, for when one of these programs is in the foreground.",
  internal: true,
  args: { programs },
  run: onlyInBinding,
});

export const unlessRunning = defineAction({
  name: "unless-running",
  summary: "Start a branch of a binding, for when none of these programs is in the foreground.",
  internal: true,
  args: { programs },
  run: onlyInBinding,
});

export const otherwise = defineAction({
  name: "otherwise",
  summary: "Start the last branch of a binding.",
  internal: true,
  run: onlyInBinding,
});

export const repeatable = defineAction({
  name: "repeatable",
  summary: "Let this key, and others like it, be pressed again for half a second without the prefix.",
  internal: true,
  readOnly: true,
  run() {},
});
