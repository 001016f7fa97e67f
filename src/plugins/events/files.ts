import { defineEvent } from "../contract/define.ts";
import { bool, converted, list, message, only, optional, type Shape, text, uint } from "../contract/shape.ts";
import type { FileInfo } from "../files/host-view.ts";

interface FileList {
  files: readonly FileInfo[];
  /** Set if this answers `ScanHostFolder`. */
  scan?: { folder: string; isPartial: boolean } | undefined;
}

const metadata = message({
  isSet: [1, bool],
  isFolder: [2, bool],
  isFile: [3, bool],
  isLink: [4, bool],
  size: [5, uint],
});

const fileList: Shape<FileList> = converted(
  message({
    paths: [1, list(text)],
    details: [2, list(metadata)],
    scan: [1000, optional(message({ folder: [1, text], isPartial: [2, bool] }))],
  }),
  ({ paths, details, scan }): FileList => ({
    scan,
    files: paths.map((path, index) => {
      const { isSet, isFolder, isFile, isLink, size } = details[index] ?? {};
      return isSet ? { path, kind: isFolder ? "folder" : isFile ? "file" : isLink ? "link" : "other", size } : { path };
    }),
  }),
  ({ files, scan }) => ({
    scan,
    paths: files.map(({ path }) => path),
    details: files.map(({ kind, size = 0 }) => ({
      isSet: kind !== undefined,
      isFolder: kind === "folder",
      isFile: kind === "file",
      isLink: kind === "link",
      size,
    })),
  }),
);

export const FileSystemCreate = defineEvent({
  summary: "Files or folders have appeared under `/host`, which the plugin watches.",
  wire: [11, 11],
  payload: fileList,
});

export const FileSystemRead = defineEvent({
  summary: "It may be subscribed to, as in Zellij, but never comes: girih does not watch for reading.",
  wire: [12, 11],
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
