import { bind, cString, SystemError, stringTable } from "../ffi/libc.ts";

const libc = bind({
  posix_spawn: { args: ["ptr", "ptr", "ptr", "ptr", "ptr", "ptr"], returns: "i32" },
  posix_spawn_file_actions_init: { args: ["ptr"], returns: "i32" },
  posix_spawn_file_actions_destroy: { args: ["ptr"], returns: "i32" },
  posix_spawn_file_actions_adddup2: { args: ["ptr", "i32", "i32"], returns: "i32" },
});

/** More than posix_spawn_file_actions_t takes anywhere. */
const OPAQUE_BYTES = 512;

export interface SpawnOptions {
  env: Readonly<Record<string, string | undefined>>;
  /** Our descriptor `fd` is the child's number `as`. */
  input: { fd: number; as: number };
}

/** These functions return their error. */
function succeed(code: number): void {
  if (code !== 0) throw new SystemError(code);
}

/** Starts a process that the caller must reap, and returns its pid. The runtime reaps the children of `Bun.spawn`. */
export function spawn(file: string, argv: readonly string[], { env, input }: SpawnOptions): number {
  const actions = new Uint8Array(OPAQUE_BYTES);
  succeed(libc.posix_spawn_file_actions_init(actions));
  try {
    succeed(libc.posix_spawn_file_actions_adddup2(actions, input.fd, input.as));
    const variables = Object.entries(env).flatMap(([name, value]) => (value === undefined ? [] : `${name}=${value}`));
    const pid = new Int32Array(1);
    succeed(libc.posix_spawn(pid, cString(file), actions, null, stringTable(argv), stringTable(variables)));
    return pid[0]!;
  } finally {
    libc.posix_spawn_file_actions_destroy(actions);
  }
}
