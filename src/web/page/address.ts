/** The script is ROOT/assets/page.js, whatever prefix a proxy has added. */
const ROOT = new URL("..", import.meta.url);

export function urlOf(path: string, query: Record<string, string | number> = {}): URL {
  const url = new URL(path, ROOT);
  for (const [name, value] of Object.entries(query)) url.searchParams.set(name, String(value));
  return url;
}

export function socketTo(path: string, query: Record<string, string | number> = {}): WebSocket {
  const url = urlOf(path, query);
  url.protocol = url.protocol.replace("http", "ws");
  return Object.assign(new WebSocket(url), { binaryType: "arraybuffer" });
}

/** Without a name, the address of the session list. */
export function addressOf(session = ""): string {
  return urlOf(encodeURIComponent(session)).href;
}

export function sessionInAddress(): string | undefined {
  const path = location.pathname;
  if (path === ROOT.pathname || `${path}/` === ROOT.pathname) return undefined;
  const name = path.split("/").findLast(Boolean);
  try {
    return name && decodeURIComponent(name);
  } catch {
    return name;
  }
}

/** The first page, which goes on to the pane in whichever session it now is. */
export function paneAddress(uid: string): string {
  return `${addressOf()}#${new URLSearchParams({ pane: uid })}`;
}

export function paneInAddress(): string | undefined {
  return new URLSearchParams(location.hash.slice(1)).get("pane") ?? undefined;
}
