type Variables = Readonly<Record<string, string | undefined>>;

/** `entry` is one item of `no_proxy`: `*`, or a host with an optional port, which also covers its subdomains. */
function exempts(entry: string, { hostname, port, protocol }: URL): boolean {
  if (entry === "*") return true;
  const [, name = entry, onlyPort] = /^(\[.*\]|[^:]*):(\d+)$/.exec(entry) ?? [];
  const bare = (host: string): string => host.replace(/^\*?\.|[[\]]/g, "");
  const isNamed = name !== "" && `.${bare(hostname)}`.endsWith(`.${bare(name)}`);
  return isNamed && (onlyPort === undefined || onlyPort === (port || (protocol === "https:" ? "443" : "80")));
}

/** The `proxy` option of `fetch` for a session's variables. Left to itself, `fetch` would read the server's. */
export function proxyFor(url: URL, variables: Variables): false | { url: string; respectNoProxy: false } {
  const read = (name: string): string => variables[name] || variables[name.toUpperCase()] || "";
  const proxy = read(url.protocol === "https:" ? "https_proxy" : "http_proxy") || read("all_proxy");
  const exemptions = read("no_proxy")
    .toLowerCase()
    .split(/[\s,]+/);
  if (!proxy || exemptions.some((entry) => exempts(entry, url))) return false;
  return { url: proxy.includes("://") ? proxy : `http://${proxy}`, respectNoProxy: false };
}
