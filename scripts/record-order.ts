// Usage: bun scripts/record-order.ts [EXECUTABLE], with one that was compiled with --quick.
// Notes which functions a command, a client and a server use as they start, for compile.ts to put side by side.
// Functions are known by their syntax, so the notes go stale only slowly, and stale ones cost nothing but their gain.

import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

const ROOT = resolve(import.meta.dir, "..");
const PROMPT = "ready>";

const executable = resolve(process.argv[2] ?? join(ROOT, "dist/girih"));
const home = mkdtempSync(join(tmpdir(), "girih-order-"));
const config = join(home, "config.kdl");
const env = {
  HOME: home,
  ZELLIJ_SOCKET_DIR: home,
  PATH: process.env.PATH,
  SHELL: "/bin/sh",
  PS1: PROMPT,
  TERM: "xterm-256color",
  BUN_BYTECODE_ORDER_OUT: join(home, "%p"),
};

function command(...words: string[]): { pid: number; stdout: Buffer } {
  return Bun.spawnSync([executable, "--session", "order", ...words], { env });
}

/** Returns the client once it shows a prompt. */
async function open(...words: string[]): Promise<Bun.Subprocess> {
  const prompted = Promise.withResolvers<void>();
  let shown = "";
  const data = (_: Bun.Terminal, bytes: Uint8Array): void => {
    shown += Buffer.from(bytes).toString();
    if (shown.includes(PROMPT)) prompted.resolve();
  };
  const client = Bun.spawn([executable, "--config", config, ...words], {
    env,
    terminal: { cols: 200, rows: 50, data },
  });
  await Promise.race([prompted.promise, client.exited.then(() => Promise.reject(new Error(shown)))]);
  return client;
}

/** A process writes its notes as it exits. */
async function notesOf(pid: number): Promise<string[]> {
  const path = join(home, `${pid}`);
  while (!existsSync(path)) await Bun.sleep(10);
  return readFileSync(path, "utf8").split("\n");
}

try {
  writeFileSync(config, 'show_startup_tips false\nscroll_buffer_size 10000\ndefault_shell "/bin/sh"\n');
  const first = await open("--session", "order");
  first.terminal?.write("echo hello\r");
  const second = await open("attach", "order");
  const query = command("action", "query-tab-names");
  const [{ server_pid }] = JSON.parse(command("list-sessions", "--json").stdout.toString());
  command("kill-session", "order");
  await Promise.all([first.exited, second.exited]);
  const notes = await Promise.all([query.pid, second.pid, first.pid, server_pid].map(notesOf));
  // The lines that list what went unused are most of the file, and change nothing that matters.
  const used = notes.flat().filter((line) => /^[vFMS]/.test(line));
  writeFileSync(join(ROOT, "scripts/bytecode.order"), `${[...new Set(used)].join("\n")}\n`);
} finally {
  command("kill-session", "order");
  rmSync(home, { recursive: true, force: true });
}
process.exit(0);
