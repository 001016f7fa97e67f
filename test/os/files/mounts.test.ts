import { expect, test } from "bun:test";
import { parseMounts, remoteMountOf } from "../../../src/os/files/mounts.ts";

const TABLE = `/dev/vda / ext4 rw 0 0
host:/home /home nfs4 rw 0 0
tmpfs /home/me/local tmpfs rw 0 0
far: /mnt/my\\040disk fuse.sshfs rw 0 0
`;

test.each([
  ["/home", "/home"],
  ["/home/me/notes", "/home"],
  ["/home/me/local/notes", undefined],
  ["/homework", undefined],
  ["/mnt/my disk/notes", "/mnt/my disk"],
])("the remote mount of %s is %s", (path, mount) => {
  expect(remoteMountOf(path, parseMounts(TABLE))).toBe(mount);
});
