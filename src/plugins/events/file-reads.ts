import { defineEvent } from "../contract/define.ts";
import { fileList } from "../contract/file-list.ts";
import { FileRequests } from "../files/requests.ts";

export const FileSystemRead = defineEvent({
  summary: "Files have been opened under `/host`, which the plugin watches. As in Zellij, it comes only on Linux.",
  wire: [12, 11],
  payload: fileList,
  watch: (context, emit, signal) => FileRequests.of(context).followOpenings((files) => emit({ files }), signal),
});
