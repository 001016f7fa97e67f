import * as fs from "node:fs";
import type { Calls, System } from "./calls.ts";
import type { FolderEntry } from "./confined.ts";
import type { OpenFile } from "./descriptors.ts";
import { FileError } from "./file-error.ts";
import {
  APPEND_FLAG,
  chosenTimes,
  FILE_TYPES,
  FILESTAT_BYTES,
  RIGHT_TO_READ,
  RIGHT_TO_WRITE,
  writeFilestat,
} from "./file-status.ts";

/** The runtime takes no larger offset. */
const MAX_OFFSET = 2n ** 51n;
const ALL_RIGHTS = (1n << 30n) - 1n;
const FDSTAT_BYTES = 24;
const DIRENT_BYTES = 24;

function offsetOf(value: bigint): number {
  if (value < 0n || value > MAX_OFFSET) throw new FileError("EINVAL");
  return Number(value);
}

/** Moves bytes to or from each buffer in turn, until one falls short. Returns how many. */
function transfer(buffers: readonly Uint8Array[], move: (buffer: Uint8Array, done: number) => number): number {
  let done = 0;
  for (const buffer of buffers) {
    const moved = move(buffer, done);
    done += moved;
    if (moved < buffer.length) break;
  }
  return done;
}

function readAt(file: OpenFile, buffers: readonly Uint8Array[], position: number): number {
  if (!file.reads) throw new FileError("EBADF");
  return transfer(buffers, (buffer, done) => fs.readSync(file.fd, buffer, 0, buffer.length, position + done));
}

function writeAt(file: OpenFile, buffers: readonly Uint8Array[], position: number): number {
  if (!file.writes) throw new FileError("EBADF");
  return transfer(buffers, (buffer, done) => fs.writeSync(file.fd, buffer, 0, buffer.length, position + done));
}

/** A full buffer tells the plugin that there is more, so the last entry is cut to fill it. */
function writeEntries(target: Uint8Array, entries: readonly FolderEntry[], first: number): number {
  let used = 0;
  for (let index = first; index < entries.length && used < target.length; index++) {
    const { name, kind } = entries[index]!;
    const record = Buffer.alloc(DIRENT_BYTES + Buffer.byteLength(name));
    record.writeBigUInt64LE(BigInt(index + 1), 0);
    // The inode is left 0, for unknown, which spares a call for each entry.
    record.writeUInt32LE(record.write(name, DIRENT_BYTES), 16);
    record.writeUInt8(FILE_TYPES[kind], 20);
    used += record.copy(target, used);
  }
  return used;
}

/** The calls on what is open. */
export function descriptorCalls({ memory, files, descriptors, streams }: System): Calls {
  function read(fd: number, buffers: readonly Uint8Array[]): number {
    if (descriptors.get(fd).kind === "input") {
      return transfer(buffers, (buffer) => {
        const bytes = streams.read(buffer.length);
        buffer.set(bytes);
        return bytes.length;
      });
    }
    const file = descriptors.file(fd);
    const count = readAt(file, buffers, file.position);
    file.position += count;
    return count;
  }

  function write(fd: number, buffers: readonly Uint8Array[]): number {
    const output = descriptors.get(fd);
    if (output.kind === "output") {
      return transfer(buffers, (buffer) => {
        streams.write(output.stream, buffer);
        return buffer.length;
      });
    }
    const file = descriptors.file(fd);
    if (file.appends) file.position = fs.fstatSync(file.fd).size;
    const count = writeAt(file, buffers, file.position);
    file.position += count;
    return count;
  }

  function seek(file: OpenFile, offset: bigint, whence: number): number {
    const origin = [0, file.position, fs.fstatSync(file.fd).size][whence];
    if (origin === undefined) throw new FileError("EINVAL");
    file.position = offsetOf(BigInt(origin) + offset);
    return file.position;
  }

  function sync(fd: number): void {
    const descriptor = descriptors.get(fd);
    if (descriptor.kind === "file") fs.fsyncSync(descriptor.fd);
  }

  /** A module finds its mounts by asking for each descriptor until one is refused. */
  function mountName(fd: number): Buffer {
    const descriptor = descriptors.get(fd);
    if (descriptor.kind !== "folder" || !descriptor.isMount) throw new FileError("EBADF");
    return Buffer.from(descriptor.path);
  }

  return {
    fd_read(fd: number, vectors: number, count: number, result: number): void {
      memory.give32(result, () => read(fd, memory.vectors(vectors, count)));
    },
    fd_write(fd: number, vectors: number, count: number, result: number): void {
      memory.give32(result, () => write(fd, memory.vectors(vectors, count)));
    },
    fd_pread(fd: number, vectors: number, count: number, offset: bigint, result: number): void {
      memory.give32(result, () => readAt(descriptors.file(fd), memory.vectors(vectors, count), offsetOf(offset)));
    },
    fd_pwrite(fd: number, vectors: number, count: number, offset: bigint, result: number): void {
      memory.give32(result, () => writeAt(descriptors.file(fd), memory.vectors(vectors, count), offsetOf(offset)));
    },
    fd_seek(fd: number, offset: bigint, whence: number, result: number): void {
      memory.give64(result, () => seek(descriptors.file(fd), offset, whence));
    },
    fd_tell: (fd: number, result: number): void => memory.give64(result, () => descriptors.file(fd).position),
    fd_close: (fd: number): void => descriptors.close(fd),
    fd_renumber: (from: number, to: number): void => descriptors.renumber(from, to),
    fd_sync: sync,
    fd_datasync: sync,
    fd_advise(fd: number): void {
      descriptors.file(fd);
    },
    fd_allocate(fd: number, offset: bigint, length: bigint): void {
      const file = descriptors.file(fd);
      const size = offsetOf(offset) + offsetOf(length);
      if (size > fs.fstatSync(file.fd).size) fs.ftruncateSync(file.fd, offsetOf(BigInt(size)));
    },
    fd_fdstat_get(fd: number, result: number): void {
      const descriptor = descriptors.get(fd);
      const view = memory.cleared(result, FDSTAT_BYTES);
      let rights = ALL_RIGHTS;
      if (descriptor.kind === "file") {
        if (!descriptor.reads) rights &= ~RIGHT_TO_READ;
        if (!descriptor.writes) rights &= ~RIGHT_TO_WRITE;
        if (descriptor.appends) view.setUint16(2, APPEND_FLAG, true);
      }
      if (descriptor.kind === "file" || descriptor.kind === "folder") view.setUint8(0, FILE_TYPES[descriptor.kind]);
      view.setBigUint64(8, rights, true);
      view.setBigUint64(16, ALL_RIGHTS, true);
    },
    fd_fdstat_set_flags(fd: number, flags: number): void {
      const descriptor = descriptors.get(fd);
      if (descriptor.kind !== "file") return;
      // The system was told to append when the file was opened, and the runtime cannot take that back.
      if (descriptor.appends && !(flags & APPEND_FLAG)) throw new FileError("ENOTSUP");
      descriptor.appends = (flags & APPEND_FLAG) !== 0;
    },
    fd_filestat_get(fd: number, result: number): void {
      const descriptor = descriptors.get(fd);
      const view = memory.cleared(result, FILESTAT_BYTES);
      if (descriptor.kind === "file") writeFilestat(view, fs.fstatSync(descriptor.fd));
      if (descriptor.kind === "folder") writeFilestat(view, files.stat(descriptor.path));
    },
    fd_filestat_set_size: (fd: number, size: bigint): void => fs.ftruncateSync(descriptors.file(fd).fd, offsetOf(size)),
    fd_filestat_set_times(fd: number, accessed: bigint, modified: bigint, flags: number): void {
      const times = (stats: fs.Stats): [number, number] => chosenTimes(stats, accessed, modified, flags);
      const open = descriptors.get(fd);
      if (open.kind === "folder") files.setTimes(open.path, true, ...times(files.stat(open.path)));
      else fs.futimesSync(descriptors.file(fd).fd, ...times(fs.fstatSync(descriptors.file(fd).fd)));
    },
    fd_prestat_get(fd: number, result: number): void {
      const { length } = mountName(fd);
      memory.cleared(result, 8).setUint32(4, length, true);
    },
    fd_prestat_dir_name(fd: number, address: number, length: number): void {
      const name = mountName(fd);
      if (length < name.length) throw new FileError("ENAMETOOLONG");
      memory.bytes(address, length).set(name);
    },
    fd_readdir(fd: number, address: number, length: number, cookie: bigint, result: number): void {
      const folder = descriptors.folder(fd);
      const target = memory.bytes(address, length);
      const entries = (cookie > 0n && folder.entries) || descriptors.holdEntries(folder, files.list(folder.path));
      memory.give32(result, () => writeEntries(target, entries, offsetOf(cookie)));
    },
  };
}
