// Finds an external plugin's code: a file on this machine, or a download in the cache.

import { existsSync } from "node:fs";
import { relative } from "node:path";
import { failed, messageOf } from "../../base/errors.ts";
import { proxyFor } from "../../base/proxy.ts";
import { locatePlugin } from "../../config/data-folder.ts";
import { readPluginUrl } from "../../config/kdl/plugins.ts";
import { stampOf } from "../../os/files/files.ts";
import { replacePrivateFile } from "../../os/files/replace-file.ts";
import { withVariables } from "../../os/process/variables.ts";
import { cacheHome } from "../../storage/paths.ts";
import type { InstanceHandle } from "../host/instance-handle.ts";
import type { GuestSpec } from "../sandbox/contract.ts";

const MAX_DOWNLOAD_MIB = 32;
const DOWNLOAD_SECONDS = 60;
const SCRIPT_ENDING = /\.[jt]s$/;

/** A plugin's code, on this machine. */
export interface Source extends Pick<GuestSpec, "kind" | "file"> {
  /** What its permissions are stored under. */
  key: string;
}

interface Download {
  done: Promise<void>;
  request: AbortController;
  /** The instances that wait for it. It is given up when they have all ended. */
  waiting: number;
}

/** By URL. A session's instances that start together share one download. */
const sessionDownloads = (): Map<string, Download> => new Map();

export function pluginCache(): string {
  return `${cacheHome()}/girih/plugins`;
}

/** Runs in a file worker. Gives the path that a `file:` URL means, or throws. */
export function findPluginFile(url: string, paneFolder: string, sessionFolder: string, dataFolder?: string): string {
  const path = (text: string, cwd: string): string => locatePlugin(text, cwd, dataFolder).slice("file:".length);
  const here = path(url, paneFolder);
  if (existsSync(here)) return here;
  // A relative path in a key's binding or an alias is from the session's folder, or is among the installed plugins.
  const others = [path(url, sessionFolder), path(`file:${relative(sessionFolder, here)}`, sessionFolder)];
  const file = others.find(existsSync);
  if (file === undefined) throw failed(`There is no plugin at ${here}.`);
  return file;
}

export async function findSource(handle: InstanceHandle): Promise<Source> {
  const { url, pane } = handle;
  const { files, session } = handle.services;
  if (url.startsWith("file:")) {
    const place = withVariables(session.defaults.variables, () => readPluginUrl(url, pane.cwd)).slice("file:".length);
    const file = await files.run(place, findPluginFile, url, pane.cwd, session.cwd, session.startFlags?.dataFolder);
    return { kind: SCRIPT_ENDING.test(file) ? "script" : "wasm", file, key: file };
  }
  const ending = SCRIPT_ENDING.exec(URL.parse(url)?.pathname ?? "")?.[0];
  const kind = ending ? "script" : "wasm";
  const folder = new Bun.CryptoHasher("sha256").update(url).digest("hex").slice(0, 32);
  const file = `${pluginCache()}/downloads/${folder}/plugin${ending ?? ".wasm"}`;
  const isUnderWay = handle.sessionLocals.get(sessionDownloads).has(url);
  if (handle.skipsCache || isUnderWay || !(await files.run(file, stampOf, file)))
    await joinDownload(handle, kind, file);
  return { kind, file, key: url };
}

function joinDownload(handle: InstanceHandle, kind: Source["kind"], file: string): Promise<void> {
  const { url, signal, services } = handle;
  if (signal.aborted) return Promise.resolve();
  const downloads = handle.sessionLocals.get(sessionDownloads);
  const forget = (): unknown => downloads.get(url) === shared && downloads.delete(url);
  const shared: Download = downloads.getOrInsertComputed(url, () => {
    const request = new AbortController();
    const saved = download(handle, kind, request).then((bytes) =>
      services.files.run(file, replacePrivateFile, file, bytes),
    );
    return { done: saved.finally(forget), request, waiting: 0 };
  });
  shared.waiting++;
  signal.addEventListener("abort", () => {
    if (--shared.waiting > 0) return;
    forget();
    shared.request.abort();
  });
  return shared.done;
}

async function download(
  { url, services }: InstanceHandle,
  kind: Source["kind"],
  request: AbortController,
): Promise<Uint8Array> {
  const overdue = services.loop.timer(() => request.abort(new Error(`it took more than ${DOWNLOAD_SECONDS} s`)));
  overdue.setIn(DOWNLOAD_SECONDS * 1000);
  try {
    const proxy = proxyFor(new URL(url), services.session.defaults.variables);
    const response = await fetch(url, { signal: request.signal, proxy });
    if (!response.ok) throw new Error(`the server answered with status ${response.status}`);
    if (url.startsWith("https:") && response.url.startsWith("http:")) throw new Error("it redirects to plain HTTP");
    const chunks: Uint8Array[] = [];
    let size = 0;
    for await (const chunk of response.body ?? []) {
      size += chunk.length;
      if (size > MAX_DOWNLOAD_MIB * 1024 * 1024) throw new Error(`it is larger than ${MAX_DOWNLOAD_MIB} MiB`);
      chunks.push(chunk);
    }
    const bytes = Buffer.concat(chunks);
    // A portal's login page would otherwise be kept for good.
    if (response.headers.get("content-type")?.startsWith("text/html") && bytes[0] !== 0)
      throw new Error("it is a web page");
    if (kind === "wasm") await requireModule(bytes);
    return bytes;
  } catch (error) {
    throw failed(`Cannot download ${url}: ${messageOf(request.signal.reason ?? error).replace(/\.$/, "")}.`);
  } finally {
    overdue.cancel();
    request.abort();
  }
}

/** Compiling is asynchronous, where validating would hold the loop. */
async function requireModule(bytes: Uint8Array<ArrayBuffer>): Promise<void> {
  await WebAssembly.compile(bytes).catch(() => {
    throw new Error("it is not a whole WebAssembly module");
  });
}
