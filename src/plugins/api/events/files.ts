import { defineEvent } from "../define.ts";
import { fileList } from "../file-list.ts";
import { only, text } from "../shape.ts";

export const FileSystemCreate = defineEvent({
  summary: "Files or folders have appeared under `/host`, which the plugin watches.",
  wire: [11, 11],
  payload: fileList,
});

export const FileSystemUpdate = defineEvent({
  summary: "The entries of a folder that was scanned, or what has been written under a watched `/host`.",
  wire: [13, 11],
  payload: fileList,
});

export const FileSystemDelete = defineEvent({
  summary: "Files or folders have gone from under `/host`, which the plugin watches.",
  wire: [14, 11],
  payload: fileList,
});

export const HostFolderChanged = defineEvent({
  summary: "`/host` is now this folder.",
  wire: [27, 24],
  payload: only(1, text),
  since: 42,
});

export const FailedToChangeHostFolder = defineEvent({
  summary: "`/host` has stayed where it was, for this reason.",
  wire: [28, 25],
  payload: only(1, text),
  since: 42,
});
