import { statsOf } from "../os/files/stats.ts";
import { linkTarget, pointLink } from "../os/files/symlinks.ts";
// A session's folder of links, which holds its shims and the link to its ssh agent. It lies beside its socket.

import { mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { SOCKET_SUFFIX, shortHash, socketFolders } from "./paths.ts";

/** Panes keep the folder's path for life, so only this symbolic link to it has the session's name, which can change. */
function pointer(folder: string, session: string): string {
  return `${folder}/${session}.links`;
}

function linksIn(folder: string, session: string): string | undefined {
  const target = linkTarget(pointer(folder, session));
  return target?.startsWith("links-") ? `${folder}/${basename(target)}` : undefined;
}

/** The session's folder of links in `folder`, made if need be. Undefined if it cannot be. */
function ensureLinksIn(folder: string, session: string): string | undefined {
  const existing = linksIn(folder, session);
  if (existing && statsOf(existing)) return existing;
  // A session cleans up only the folders in which it has a socket.
  if (!statsOf(`${folder}/${session}${SOCKET_SUFFIX}`)) return undefined;
  try {
    const links = mkdtempSync(`${folder}/links-`);
    if (pointLink(pointer(folder, session), basename(links))) return links;
    rmSync(links, { recursive: true });
  } catch {
    // The disk is full or read-only.
  }
  return undefined;
}

/** Finds or makes a folder of the session's own, in the most lasting place where its path `suits` the purpose. */
export function linksFolder(session: string, suits: (path: string) => boolean): string | undefined {
  const folders = socketFolders()
    .reverse()
    .filter((folder) => suits(`${folder}/links-XXXXXX`));
  const used = folders.filter((folder) => linksIn(folder, session));
  for (const folder of [...used, ...folders]) {
    const links = ensureLinksIn(folder, session);
    if (links) return links;
  }
  return undefined;
}

/** For programs that belong to no session. All servers of one executable share it, so none of them removes it. */
export function sharedShimFolder(executable: string): string | undefined {
  const folder = socketFolders().findLast((each) => !each.includes(":"));
  return folder && `${folder}/links-${shortHash(executable).padStart(6, "0").slice(-6)}/bin`;
}

export function renameLinks(folder: string, from: string, to: string): void {
  if (linksIn(folder, from)) renameSync(pointer(folder, from), pointer(folder, to));
}

/** In a folder of links, an empty file for each other folder whose path the session's panes have. */
const USED = "used";

function usedBy(links: string): string[] {
  return statsOf(`${links}/${USED}`) ? readdirSync(`${links}/${USED}`) : [];
}

/** Runs in a file worker. Notes that panes which have the paths of one session's links are now in another. */
export function shareLinks(from: string, to: string): void {
  for (const folder of socketFolders()) {
    const source = linksIn(folder, from);
    const target = source && ensureLinksIn(folder, to);
    if (!source || !target) continue;
    for (const links of [source, target]) mkdirSync(`${links}/${USED}`, { recursive: true, mode: 0o700 });
    for (const name of [basename(source), ...usedBy(source)]) writeFileSync(`${target}/${USED}/${name}`, "");
  }
}

/** Each path that a moved pane still has becomes a symbolic link to the folder of a session that such a pane is in. */
function bequeath(folder: string, names: readonly string[]): void {
  const others = readdirSync(folder).filter(
    (name) => name.startsWith("links-") && statsOf(`${folder}/${name}`)?.isDirectory(),
  );
  for (const name of names.filter((each) => !others.includes(each))) {
    const heir = others.find((other) => statsOf(`${folder}/${other}/${USED}/${name}`));
    if (heir) pointLink(`${folder}/${name}`, heir);
    else rmSync(`${folder}/${name}`, { force: true });
  }
}

export function removeLinks(folder: string, session: string): void {
  const links = linksIn(folder, session);
  if (!links) return;
  const shared = statsOf(`${links}/${USED}`) && [basename(links), ...usedBy(links)];
  rmSync(links, { recursive: true, force: true });
  if (shared) bequeath(folder, shared);
  rmSync(pointer(folder, session), { force: true });
}
