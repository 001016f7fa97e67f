import { bind, cString, SystemError, stringTable } from "./libc.ts";

const libc = bind({
  posix_spawn: { args: ["ptr", "ptr", "ptr", "ptr", "ptr", "ptr"], returns: "i32" },
  posix_spawnattr_init: { args: ["ptr"], returns: "i32" },
  posix_spawnattr_destroy: { args: ["ptr"], returns: "i32" },
  posix_spawnattr_setflags: { args: ["ptr", "i16"], returns: "i32" },
  posix_spawnattr_setsigdefault: { args: ["ptr", "ptr"], returns: "i32" },
  posix_spawn_file_actions_init: { args: ["ptr"], returns: "i32" },
  posix_spawn_file_actions_destroy: { args: ["ptr"], returns: "i32" },
  posix_spawn_file_actions_adddup2: { args: ["ptr", "i32", "i32"], returns: "i32" },
});

const POSIX_SPAWN_SETSIGDEF = 0x04;
/** More than any of the opaque structures takes. */
const OPAQUE_BYTES = 512;
const ALL_SIGNALS = new Uint8Array(128).fill(0xff);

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
  const [attributes, actions] = [new Uint8Array(OPAQUE_BYTES), new Uint8Array(OPAQUE_BYTES)];
  succeed(libc.posix_spawnattr_init(attributes));
  succeed(libc.posix_spawn_file_actions_init(actions));
  try {
    succeed(libc.posix_spawnattr_setsigdefault(attributes, ALL_SIGNALS));
    succeed(libc.posix_spawnattr_setflags(attributes, POSIX_SPAWN_SETSIGDEF));
    succeed(libc.posix_spawn_file_actions_adddup2(actions, input.fd, input.as));
    const variables = Object.entries(env).flatMap(([name, value]) => (value === undefined ? [] : `${name}=${value}`));
    const pid = new Int32Array(1);
    succeed(libc.posix_spawn(pid, cString(file), actions, attributes, stringTable(argv), stringTable(variables)));
    return pid[0]!;
  } finally {
    libc.posix_spawn_file_actions_destroy(actions);
    libc.posix_spawnattr_destroy(attributes);
  }
}
