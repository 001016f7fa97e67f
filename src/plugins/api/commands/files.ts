import { failed, messageOf } from "../../../base/errors.ts";
import { bool, message, only, optional, text } from "../../../protocol/shape.ts";
import { FileRequests } from "../../host/files/requests.ts";
import { defineCommand } from "../define.ts";
import { FailedToChangeHostFolder, HostFolderChanged } from "../events/files.ts";

export const ScanHostFolder = defineCommand({
  summary: "List a folder under `/host`. The answer comes as `FileSystemUpdate`.",
  payload: text,
  run(context, path) {
    const scan = FileRequests.of(context).scan(path);
    // An external plugin's thread would wait for the promise. Its failures go to the log.
    return context.isBuiltin ? scan : undefined;
  },
});

export const WatchFilesystem = defineCommand({
  summary: "Start the events that tell of changes under `/host`, or with `shallow` in that folder alone.",
  payload: optional(message({ shallow: [1, bool] })),
  run: (context, options) => FileRequests.of(context).watch(options?.shallow === true),
});

export const ChangeHostFolder = defineCommand({
  summary: "Move `/host` to a folder of this machine. `HostFolderChanged` or `FailedToChangeHostFolder` follows.",
  permission: "FullHdAccess",
  payload: only(1, text),
  async run(context, path) {
    try {
      const hasMoved = await context.folders.moveHost(context.isBuiltin ? path : path.replace(/^\/host(?=\/|$)/, "."));
      if (hasMoved) context.send(HostFolderChanged, context.folders.host);
    } catch (error) {
      context.send(FailedToChangeHostFolder, messageOf(error));
    }
  },
});

export const ListWindowsVolumes = defineCommand({
  summary: "Ask for the drives of Windows. This is always refused, as it is by Zellij on other systems.",
  permission: "FullHdAccess",
  run() {
    throw failed("Only Windows has volumes to list.");
  },
});
