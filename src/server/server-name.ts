import { statSync } from "node:fs";
import { version } from "../../package.json";
import { processIdentity } from "../os/process/identity.ts";
import { RUNNING_EXECUTABLE } from "../os/process/self.ts";
import { cacheHome, dataHome, homeFolder, lastingFolder } from "../storage/paths.ts";

/** The runtime reads these once for the whole process: which certificates downloads trust, and plugins' local time. */
const RUNTIME_VARIABLES = [
  "NODE_TLS_REJECT_UNAUTHORIZED",
  "NODE_EXTRA_CA_CERTS",
  "NODE_USE_SYSTEM_CA",
  "SSL_CERT_FILE",
  "SSL_CERT_DIR",
  "TZ",
];

/** Short, since a socket's path is. */
export function digest(value: unknown): string {
  return Bun.hash.xxHash64(JSON.stringify(value)).toString(36);
}

/**
 * The name of the server that this process's new sessions join. It is equal for two processes only if a program that
 * one starts would be the same as a program that the other starts, so a sandbox or a container gets its own server.
 */
export function usualServerName(): string {
  const build = [version, statSync(RUNNING_EXECUTABLE).size];
  const folders = [homeFolder(), lastingFolder(), dataHome(), cacheHome()];
  return digest([build, processIdentity(), folders, RUNTIME_VARIABLES.map((name) => process.env[name])]);
}

export function uniqueServerName(): string {
  return digest(crypto.randomUUID());
}
