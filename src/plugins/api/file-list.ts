import { bool, converted, list, message, optional, type Shape, text, uint } from "../../protocol/shape.ts";
import type { FileInfo } from "../host/files/host-view.ts";

export interface FileList {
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

export const fileList: Shape<FileList> = converted(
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
