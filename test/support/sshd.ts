import { mkdirSync, symlinkSync } from "node:fs";
import { type AddressInfo, connect, createServer, type Server, type Socket } from "node:net";
import { userInfo } from "node:os";
import { join } from "node:path";
import { eventually } from "./eventually.ts";
import { createHome, EXECUTABLE, type Home } from "./home.ts";

export const SSHD = "/usr/sbin/sshd";
export const USER = userInfo().username;

const LOOPBACK = "127.0.0.1";

function listen(server: Server): Promise<number> {
  return new Promise((resolve) => server.listen(0, LOOPBACK, () => resolve((server.address() as AddressInfo).port)));
}

/** The network between the two machines, which a test can cut. */
class Cable {
  /** How many connections have been tried, whether or not they got through. */
  calls = 0;
  #isCut = false;
  readonly #sockets = new Set<Socket>();
  readonly server: Server;

  constructor(port: number) {
    this.server = createServer({ noDelay: true }, (near) => {
      this.calls++;
      if (this.#isCut) return void near.destroy();
      const far = connect({ port, host: LOOPBACK, noDelay: true });
      this.#join(near, far);
      this.#join(far, near);
    });
  }

  cut(): void {
    this.#isCut = true;
    for (const socket of this.#sockets) socket.destroy();
  }

  mend(): void {
    this.#isCut = false;
  }

  #join(from: Socket, to: Socket): void {
    this.#sockets.add(from);
    from.pipe(to);
    from.on("error", () => to.destroy());
    from.on("close", () => {
      this.#sockets.delete(from);
      to.end();
    });
  }
}

export type Machines = AsyncDisposable & {
  /** Its `ssh` reaches `far` under any host name, and nothing else. */
  near: Home;
  /** Has girih in `path/`, and reads `profile` at each login. */
  far: Home;
  cable: Cable;
  port: number;
};

async function makeKey(home: Home, name: string): Promise<string> {
  await home.run(["-q", "-t", "ed25519", "-N", "", "-f", name], { program: "ssh-keygen" });
  return home.read(`${name}.pub`);
}

/** The account is the real one, so each login is moved into the private home before it runs its command. */
async function writeLogin(far: Home): Promise<string> {
  symlinkSync(EXECUTABLE, join(far.mkdir("path"), "girih"));
  const env = { PATH: `${far.path}/path:/usr/bin:/bin`, TERM: undefined, COLORTERM: undefined };
  const { stdout } = await far.run([], { program: "/usr/bin/env", env });
  far.write("profile", "");
  const exports = stdout.replace(/^.+$/gm, "export '$&'");
  return far.write("login", `#!/bin/sh\n${exports}cd\n. ./profile\nexec /bin/sh -c "$SSH_ORIGINAL_COMMAND"\n`);
}

async function startSshd(far: Home, cleanup: AsyncDisposableStack): Promise<number> {
  const probe = createServer();
  const port = await listen(probe);
  await new Promise((closed) => probe.close(closed));
  const config = far.write(
    "sshd_config",
    `ListenAddress ${LOOPBACK}:${port}
    HostKey ${far.path}/host_key
    AuthorizedKeysFile ${far.path}/authorized_keys
    AuthenticationMethods publickey
    AllowUsers ${USER}
    PidFile none
    StrictModes no
    PermitUserRC no
    SetEnv HOME=${far.path}
    ForceCommand ${await writeLogin(far)}\n`,
  );
  // As root, sshd wants the empty folder that its service would have made.
  if (process.getuid?.() === 0 && process.platform === "linux")
    mkdirSync("/run/sshd", { recursive: true, mode: 0o755 });
  const log = far.write("sshd.log", "");
  const sshd = Bun.spawn([SSHD, "-D", "-f", config, "-E", log], { stdio: ["ignore", "ignore", "inherit"] });
  cleanup.defer(async () => {
    sshd.kill();
    await sshd.exited;
  });
  await eventually(() => sshd.exitCode !== null || far.read(log).includes("Server listening"));
  if (sshd.exitCode !== null) throw new Error(`sshd did not start:\n${far.read(log)}`);
  return port;
}

/** Two private homes, with a real OpenSSH between them on the loopback address. */
export async function startMachines(): Promise<Machines> {
  await using cleanup = new AsyncDisposableStack();
  const far = cleanup.use(createHome());
  const near = cleanup.use(createHome());
  const [hostKey, userKey] = await Promise.all([makeKey(far, "host_key"), makeKey(near, "key")]);
  far.write("authorized_keys", userKey);
  near.write("known_hosts", `far ${hostKey}`);

  const cable = new Cable(await startSshd(far, cleanup));
  const port = await listen(cable.server);
  cleanup.defer(() => {
    cable.cut();
    cable.server.close();
  });
  const config = near.write(
    "ssh_config",
    `HostName ${LOOPBACK}
    Port ${port}
    HostKeyAlias far
    KexAlgorithms curve25519-sha256
    IdentityFile ${near.path}/key
    IdentitiesOnly yes
    UserKnownHostsFile ${near.path}/known_hosts
    GlobalKnownHostsFile /dev/null\n`,
  );
  near.write("path/ssh", `#!/bin/sh\nexec ${Bun.which("ssh")} -F ${config} "$@"\n`);
  near.env.PATH = `${near.path}/path:${near.env.PATH}`;
  const owned = cleanup.move();
  return { near, far, cable, port, [Symbol.asyncDispose]: () => owned.disposeAsync() };
}
