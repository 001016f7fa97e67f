// The browsers of watchers.ts, in a process of their own so that they do not hold up the one that times the keys.

import type { Admission } from "../src/protocol/web.ts";

export interface WatcherOptions {
  url: string;
  token: string;
  session: string;
  count: number;
  columns: number;
  rows: number;
  /** How many different widths their windows have. */
  sizes: number;
}

/** The reply to each message after the first: what the average reading watcher has received since the last reply. */
export interface Traffic {
  messages: number;
  bytes: number;
  /** How many are still connected. */
  open: number;
}

const sockets: WebSocket[] = [];
let [messages, bytes] = [0, 0];

async function logIn({ url, token }: WatcherOptions): Promise<string> {
  const response = await fetch(`${url}/command/login`, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ auth_token: token, remember_me: true }),
  });
  if (!response.ok) throw new Error(`The login was answered with ${response.status}.`);
  return response.headers.getSetCookie()[0]!.split(";")[0]!;
}

/** Resolves to the terminal socket once it has been sent something. */
async function watch({ url, session, columns, rows }: WatcherOptions, cookie: string): Promise<Bun.WebSocket> {
  const response = await fetch(`${url}/session?session=${session}`, { method: "POST", headers: { cookie } });
  const query = `web_client_id=${((await response.json()) as Admission).web_client_id}`;
  const open = (path: string): WebSocket => new WebSocket(url.replace("http", "ws") + path, { headers: { cookie } });
  open(`/ws/control?${query}`);
  const terminal = open(`/ws/terminal/${session}?${query}&cols=${columns}&rows=${rows}`);
  sockets.push(terminal);
  await new Promise((resolve) => terminal.addEventListener("message", resolve, { once: true }));
  terminal.addEventListener("message", ({ data }) => {
    messages++;
    bytes += data.length;
  });
  return terminal;
}

/** Connects the watchers. The first one then stops reading. */
async function connectAll(options: WatcherOptions): Promise<void> {
  const cookie = await logIn(options);
  for (let index = 0; index < options.count; index++) {
    const terminal = await watch({ ...options, columns: options.columns + (index % options.sizes) }, cookie);
    if (index === 0) terminal.pause();
  }
}

process.on("message", async (options: WatcherOptions) => {
  if (sockets.length === 0) await connectAll(options);
  const readers = Math.max(1, sockets.length - 1);
  const open = sockets.filter(({ readyState }) => readyState === WebSocket.OPEN).length;
  process.send?.({ messages: messages / readers, bytes: bytes / readers, open } satisfies Traffic);
  [messages, bytes] = [0, 0];
});
