// Sends and receives file descriptors over a Unix socket (SCM_RIGHTS).

import { addressOf, bind, Errno, errno } from "../ffi/libc.ts";
import { system } from "../ffi/system.ts";
import { adopt } from "./descriptor.ts";

const libc = bind({
  sendmsg: { args: ["i32", "ptr", "i32"], returns: "i32" },
  recvmsg: { args: ["i32", "ptr", "i32"], returns: "i32" },
});

const SCM_RIGHTS = 1;

// One buffer holds a struct msghdr and all that it points to, so that the collector keeps them together.
const [IOV_POINTER, IOV_COUNT, CONTROL_POINTER, CONTROL_LENGTH] = [16, 24, 32, 40];
const [IOV_AT, CONTROL_AT, DATA_AT] = [64, 128, 1152];
const RECEIVE_BYTES = 16 * 1024;

/** Descriptors, by names that both sides know. */
export type Descriptors = ReadonlyMap<string, number>;

function messageBuffer(dataBytes: number, controlBytes: number): Buffer {
  const buffer = Buffer.from(new ArrayBuffer(DATA_AT + dataBytes));
  const base = BigInt(addressOf(buffer));
  buffer.writeBigUInt64LE(base + BigInt(IOV_AT), IOV_POINTER);
  buffer.writeUInt32LE(1, IOV_COUNT);
  buffer.writeBigUInt64LE(controlBytes > 0 ? base + BigInt(CONTROL_AT) : 0n, CONTROL_POINTER);
  buffer.writeUInt32LE(controlBytes, CONTROL_LENGTH);
  buffer.writeBigUInt64LE(base + BigInt(DATA_AT), IOV_AT);
  buffer.writeUInt32LE(dataBytes, IOV_AT + 8);
  return buffer;
}

/** Sends bytes, and copies of descriptors with them, without waiting. Returns whether all of it was taken. */
export function sendWithFds(socket: number, data: Uint8Array, fds: readonly number[]): boolean {
  const { SOL_SOCKET, CMSG_HEADER_BYTES } = system.constants;
  const controlBytes = fds.length > 0 ? CMSG_HEADER_BYTES + 4 * fds.length : 0;
  const buffer = messageBuffer(data.length, controlBytes);
  buffer.set(data, DATA_AT);
  buffer.writeUInt32LE(controlBytes, CONTROL_AT);
  buffer.set(new Uint8Array(Int32Array.of(SOL_SOCKET, SCM_RIGHTS, ...fds).buffer), CONTROL_AT + CMSG_HEADER_BYTES - 8);
  return libc.sendmsg(socket, buffer, 0) === data.length;
}

/** Descriptors arrive with the first of the bytes that they were sent with. */
export function receiveWithFds(socket: number): { bytes: Uint8Array; fds: number[] } | "nothing" | "ended" {
  const buffer = messageBuffer(RECEIVE_BYTES, DATA_AT - CONTROL_AT);
  const length = libc.recvmsg(socket, buffer, 0);
  if (length <= 0) return length < 0 && (errno() === Errno.EAGAIN || errno() === Errno.EINTR) ? "nothing" : "ended";
  const controlEnd = buffer.readUInt32LE(CONTROL_LENGTH) > 0 ? buffer.readUInt32LE(CONTROL_AT) : 0;
  const fds: number[] = [];
  for (let at = system.constants.CMSG_HEADER_BYTES; at < controlEnd; at += 4)
    fds.push(adopt(buffer.readInt32LE(CONTROL_AT + at)));
  return { bytes: buffer.subarray(DATA_AT, DATA_AT + length), fds };
}
