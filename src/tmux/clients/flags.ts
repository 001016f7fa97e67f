import { failed } from "../../base/errors.ts";
import type { TmuxClient } from "../model.ts";

const FOR_ALL = ["ignore-size", "no-detach-on-destroy", "read-only"];
const FOR_CONTROL = ["no-output", "pause-after", "wait-exit"];

/** Takes a list such as `read-only,!ignore-size,pause-after=5`. As in tmux, a name that is no flag is passed over. */
export function setClientFlags({ flags, isControl }: TmuxClient, list: string): void {
  for (const word of list.split(",")) {
    const [, off, name = "", seconds] = /^(!?)([a-z-]+?)(?:(?<=pause-after)=(\d+))?$/.exec(word) ?? [];
    if (name === "active-pane" && !off) throw failed("active-pane is not supported: clients share the active pane");
    if (!FOR_ALL.includes(name) && !(isControl && FOR_CONTROL.includes(name))) continue;
    // Only `switch-client -r` lets a read-only client write again.
    if (off && name === "read-only") continue;
    for (const flag of flags) if (flag.split("=")[0] === name) flags.delete(flag);
    if (!off) flags.add(name === "pause-after" ? `${name}=${Number(seconds ?? 0)}` : name);
  }
}
