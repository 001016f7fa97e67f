import { failed } from "../../base/errors.ts";
import type { Eventual } from "../../base/eventual.ts";
import { bestClient, clientNamed, currentClient } from "../clients/find.ts";
import { type Call, defineCommand } from "../command.ts";
import { showMessage } from "../draw/message.ts";
import { expandTime, listVariables } from "../formats/expand.ts";
import { forwardInput } from "../panes/empty.ts";
import { numberIn } from "./lengths.ts";

const USUAL_MESSAGE = "[#{session_name}] #{window_index}:#{window_name}, current pane #{pane_index} - (%H:%M %d-%b-%y)";
const MAX_DELAY = 2 ** 32 - 1;

function delayOf({ flags }: Call): number | undefined {
  const text = flags.get("d");
  return text === undefined ? undefined : numberIn("delay", text, 0, MAX_DELAY);
}

export const displayMessage = defineCommand({
  name: "display-message",
  alias: "display",
  summary: "Expand a format, and show it on the status line or print it.",
  flags: "aCc:d:lINpt:F:v",
  operands: [0, 1],
  usage: "[-aCIlNpv] [-c target-client] [-d delay] [-F format] [-t target-pane] [message]",
  target: { kind: "pane", mayFail: true },
  waits: true,
  run(call): Eventual<void> {
    const { server, flags, operands, target } = call;
    if (flags.has("I")) return target.pane && forwardInput(server, call.client, target.pane);
    if (flags.has("F") && operands.length > 0) throw failed("only one of -F or argument must be given");
    const delay = delayOf(call);
    const name = flags.get("c");
    const shownTo = name === undefined ? currentClient(server, call.origin) : clientNamed(server, name);
    const client = shownTo?.session === target.session ? shownTo : target.session && bestClient(server, target.session);
    const scope = { ...call.scope, client };
    if (flags.has("a")) {
      for (const [name, value] of listVariables(server, scope)) call.print(`${name}=${value}`);
      return;
    }
    const format = operands[0] ?? flags.get("F") ?? USUAL_MESSAGE;
    const trace = flags.has("v") ? (line: string): void => call.print(line) : undefined;
    const message = flags.has("l") ? format : expandTime(server, format, scope, { trace });
    // In the config file, it is kept with the errors until a client can be shown it.
    if (!call.client) call.error(message);
    else if (flags.has("p")) call.print(message);
    else if (shownTo?.isControl) shownTo.sink.print(`%message ${message}`);
    // Panes never stop being drawn under a message, so `-C` asks for what happens anyway.
    else if (shownTo) showMessage(server, shownTo, message, { delay, ignoresKeys: flags.has("N"), isStyled: true });
  },
});
