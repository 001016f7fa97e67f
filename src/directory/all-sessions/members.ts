// Finds the sessions that an `--all-sessions` call covers, and gives each a client of its own. It also runs on Node.

import { UserError } from "../../base/errors.ts";
import { within } from "../../base/timeout.ts";
import { statsOf } from "../../os/files/stats.ts";
import { watchPaths } from "../../os/files/watch.ts";
import type { SessionInfo } from "../../protocol/info.ts";
import { RpcClient } from "../../rpc/client.ts";
import { hasSocketFile } from "../../rpc/socket-file.ts";
import type { OpenSocket } from "../../rpc/transport.ts";
import {
  lastingFolder,
  runtimeFolder,
  SOCKET_SUFFIX,
  socketFolders,
  socketNames,
  socketPaths,
} from "../../storage/paths.ts";
import { STATUS_TIMEOUT_MS } from "../asking.ts";

export interface Member {
  /** It follows renames. */
  name: string;
  readonly client: RpcClient;
  /** It has started since the call began. */
  readonly isNew: boolean;
}

export interface MemberListener {
  /** Called once a session has answered. Its client is closed when this settles. */
  serve(member: Member, info: SessionInfo): Promise<void>;
  /** It has not answered in time. It is still served if it answers later. */
  silent(name: string): void;
  failed(error: unknown): void;
}

export function hasEnded(error: unknown): boolean {
  return error instanceof UserError && error.code === "no_session";
}

/** A session keeps its socket files through renames, crashes and upgrades. The time tells a reused inode apart. */
function socketIds(): Map<string, string[]> {
  const folders = socketFolders();
  const idsOf = (name: string): string[] =>
    folders.flatMap((folder) => {
      const stats = statsOf(`${folder}/${name}${SOCKET_SUFFIX}`);
      return stats ? `${stats.dev}-${stats.ino}-${stats.mtimeMs}` : [];
    });
  return new Map(socketNames().map((name) => [name, idsOf(name)]));
}

export class Members {
  /** By the ids of their sockets. One that has ended stays for as long as its sockets do. */
  private known = new Map<string, Member>();
  private readonly running = new Set<Member>();
  private readonly answering = new Set<Member>();
  private stopWatching: (() => void) | undefined;
  private isScanDue = false;
  private isReading = true;
  private isClosed = false;

  constructor(
    private readonly openSocket: OpenSocket,
    private readonly listener: MemberListener,
  ) {}

  /** Serves the sessions that are running. Settles when `serve` has been called for each, or it is silent or gone. */
  async findRunning(): Promise<void> {
    await this.scan(false);
  }

  /** Serves those that start from now on too. Call it first. */
  watch(): void {
    const stop = watchPaths([runtimeFolder(), lastingFolder()], () => this.scanSoon());
    this.stopWatching?.();
    this.stopWatching = stop;
  }

  setReading(isReading: boolean): void {
    this.isReading = isReading;
    // One that has not answered yet is still read, or it would seem silent.
    for (const { client } of this.answering) client.setReading(isReading);
  }

  close(): void {
    this.isClosed = true;
    this.stopWatching?.();
    for (const { client } of this.running) client.close();
  }

  private scanSoon(): void {
    if (this.isScanDue) return;
    this.isScanDue = true;
    const rescan = async (): Promise<void> => {
      this.isScanDue = false;
      if (this.isClosed) return;
      this.watch();
      await this.scan(true);
    };
    setImmediate(() => rescan().catch((error: unknown) => this.listener.failed(error)));
  }

  private scan(isNew: boolean): Promise<unknown> {
    const sockets = socketIds();
    const known = new Map<string, Member>();
    const joining: Promise<void>[] = [];
    for (const [name, ids] of sockets) {
      const found = ids.flatMap((id) => known.get(id) ?? this.known.get(id) ?? []);
      let member = found.find((each) => this.running.has(each));
      if (!member && found.length === ids.length) member = found[0];
      else if (!member) {
        member = this.createMember(name, isNew);
        joining.push(this.join(member));
      }
      if (!member) continue;
      // In the middle of a rename, a socket has both names.
      if (!sockets.get(member.name)?.some((id) => ids.includes(id))) member.name = name;
      for (const id of ids) known.set(id, member);
    }
    // A rename may hide a socket from one scan.
    for (const [id, member] of this.known) if (this.running.has(member) && !known.has(id)) known.set(id, member);
    this.known = known;
    return Promise.all(joining);
  }

  private createMember(name: string, isNew: boolean): Member {
    const client = new RpcClient(name, (listener) => this.openSocket(socketPaths(member.name), listener), {
      mayBeBusy: () => hasSocketFile(member.name),
    });
    const member: Member = { name, client, isNew };
    return member;
  }

  private async join(member: Member): Promise<void> {
    const { client, isNew } = member;
    this.running.add(member);
    // A new socket is seen just before it listens, so it gets the retries of a call. An old one that refuses is stale.
    const status = (async () => (isNew || (await client.connect()) ? client.status() : undefined))();
    status
      .then((info) => {
        if (!info) return;
        member.name = info.name;
        this.answering.add(member);
        client.setReading(this.isReading);
        return this.listener.serve(member, info);
      })
      .catch((error: unknown) => hasEnded(error) || this.isClosed || this.listener.failed(error))
      .finally(() => {
        this.running.delete(member);
        this.answering.delete(member);
        client.close();
      });
    const isInTime = await within(Promise.allSettled([status]), STATUS_TIMEOUT_MS);
    if (!isInTime && !this.isClosed) this.listener.silent(member.name);
  }
}
