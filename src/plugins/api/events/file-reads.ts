import { FileRequests } from "../../host/files/requests.ts";
import { defineEvent } from "../define.ts";
import { fileList } from "../file-list.ts";

export const FileSystemRead = defineEvent({
  summary: "Files have been opened under `/host`, which the plugin watches. As in Zellij, it comes only on Linux.",
  payload: fileList,
  watch: (context, emit, signal) => FileRequests.of(context).followOpenings((files) => emit({ files }), signal),
});
