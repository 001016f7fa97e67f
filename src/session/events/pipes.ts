import { failed } from "../../base/errors.ts";

const MAX_OPEN_PIPES = 256;

/** Sends text to a pipe's caller. A promise says that the caller is behind, and settles when it has caught up. */
export type PipeOutput = (text: string) => Promise<void> | undefined;

/** A pipe from the command line, for as long as its command runs. Plugins know it by its id. */
export class CliPipe {
  /** Takes each further message of a pipe that reads standard input. The last has no payload. */
  feed: ((payload: string | undefined) => Promise<void>) | undefined;
  private readonly blockers = new Set<object>();
  private released: PromiseWithResolvers<void> | undefined;

  constructor(
    readonly id: string,
    readonly output: PipeOutput,
  ) {}

  block(holder: object): void {
    this.blockers.add(holder);
  }

  /** Any plugin may unblock it. With `holder`, only that one's block goes, as when it has ended. */
  unblock(holder?: object): void {
    if (holder) this.blockers.delete(holder);
    else this.blockers.clear();
    if (this.blockers.size > 0) return;
    this.released?.resolve();
    this.released = undefined;
  }

  async whenUnblocked(): Promise<void> {
    if (this.blockers.size === 0) return;
    this.released ??= Promise.withResolvers();
    await this.released.promise;
  }
}

interface PipeOwner {
  readonly pipes: Map<string, CliPipe>;
}

export function findPipe({ pipes }: PipeOwner, id: string): CliPipe | undefined {
  return pipes.get(id);
}

export async function withPipe(
  { pipes }: PipeOwner,
  id: string,
  output: PipeOutput,
  use: (pipe: CliPipe) => Promise<void>,
): Promise<void> {
  if (pipes.size >= MAX_OPEN_PIPES) throw failed(`A session can have ${MAX_OPEN_PIPES} pipes open at a time.`);
  const pipe = new CliPipe(id, output);
  pipes.set(pipe.id, pipe);
  try {
    await use(pipe);
  } finally {
    pipes.delete(pipe.id);
    pipe.unblock();
  }
}
