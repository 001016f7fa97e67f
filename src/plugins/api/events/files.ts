import { only, text } from "../../../protocol/shape.ts";
import { defineEvent } from "../define.ts";
import { fileList } from "../file-list.ts";

export const FileSystemCreate = defineEvent({
  summary: "Files or folders have appeared under `/host`, which the plugin watches.",
  payload: fileList,
});

export const FileSystemUpdate = defineEvent({
  summary: "The entries of a folder that was scanned, or what has been written under a watched `/host`.",
  payload: fileList,
});

export const FileSystemDelete = defineEvent({
  summary: "Files or folders have gone from under `/host`, which the plugin watches.",
  payload: fileList,
});

export const HostFolderChanged = defineEvent({
  summary: "`/host` is now this folder.",
  payload: only(1, text),
});

export const FailedToChangeHostFolder = defineEvent({
  summary: "`/host` has stayed where it was, for this reason.",
  payload: only(1, text),
});
