import type { Calls, System } from "./calls.ts";
import type { Descriptor } from "./descriptors.ts";
import { FileError } from "./file-error.ts";
import {
  APPEND_FLAG,
  chosenTimes,
  FILESTAT_BYTES,
  RIGHT_TO_READ,
  RIGHT_TO_WRITE,
  writeFilestat,
} from "./file-status.ts";

const FOLLOW_LINK = 1;
const [CREATE, DIRECTORY, EXCLUSIVE, TRUNCATE] = [1, 2, 4, 8];

/** Making links is refused, since programs that are not confined would follow them. */
function refuseToLink(): void {
  throw new FileError("EPERM");
}

/** The calls that take a path, relative to an open folder. */
export function pathCalls({ memory, files, descriptors }: System): Calls {
  function pathIn(fd: number, address: number, length: number): string {
    const folder = descriptors.folder(fd);
    const path = memory.path(address, length);
    if (path === "") throw new FileError("ENOENT");
    if (path.startsWith("/")) throw new FileError("EPERM");
    return `${folder.path}/${path}`;
  }

  function open(path: string, lookup: number, how: number, rights: bigint, flags: number): Descriptor {
    const appends = (flags & APPEND_FLAG) !== 0;
    const access = {
      reads: (rights & RIGHT_TO_READ) !== 0n,
      writes: appends || (rights & RIGHT_TO_WRITE) !== 0n,
      appends,
    };
    const opened = files.open(path, {
      ...access,
      creates: (how & CREATE) !== 0,
      mustBeFolder: (how & DIRECTORY) !== 0,
      isExclusive: (how & EXCLUSIVE) !== 0,
      truncates: (how & TRUNCATE) !== 0,
      refusesLink: (lookup & FOLLOW_LINK) === 0,
    });
    return opened.kind === "file" ? { ...opened, ...access, position: 0 } : opened;
  }

  return {
    path_open(
      fd: number,
      lookup: number,
      address: number,
      length: number,
      how: number,
      rights: bigint,
      _inheritedRights: bigint,
      flags: number,
      result: number,
    ): void {
      memory.give32(result, () => descriptors.add(() => open(pathIn(fd, address, length), lookup, how, rights, flags)));
    },
    path_filestat_get(fd: number, lookup: number, address: number, length: number, result: number): void {
      const stats = files.stat(pathIn(fd, address, length), (lookup & FOLLOW_LINK) !== 0);
      writeFilestat(memory.view(result, FILESTAT_BYTES), stats);
    },
    path_filestat_set_times(
      fd: number,
      lookup: number,
      address: number,
      length: number,
      accessed: bigint,
      modified: bigint,
      flags: number,
    ): void {
      const path = pathIn(fd, address, length);
      const follows = (lookup & FOLLOW_LINK) !== 0;
      files.setTimes(path, follows, ...chosenTimes(files.stat(path, follows), accessed, modified, flags));
    },
    path_readlink(fd: number, address: number, length: number, buffer: number, room: number, result: number): void {
      const target = Buffer.from(files.readLink(pathIn(fd, address, length)));
      memory.give32(result, () => target.copy(memory.bytes(buffer, room)));
    },
    path_create_directory(fd: number, address: number, length: number): void {
      files.makeFolder(pathIn(fd, address, length));
    },
    path_remove_directory(fd: number, address: number, length: number): void {
      files.remove(pathIn(fd, address, length), "folder");
    },
    path_unlink_file(fd: number, address: number, length: number): void {
      files.remove(pathIn(fd, address, length), "file");
    },
    path_rename(fd: number, address: number, length: number, toFd: number, toAddress: number, toLength: number): void {
      descriptors.followRename(...files.rename(pathIn(fd, address, length), pathIn(toFd, toAddress, toLength)));
    },
    path_link: refuseToLink,
    path_symlink: refuseToLink,
  };
}
