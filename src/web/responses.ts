const ONE_YEAR_SECONDS = 365 * 24 * 60 * 60;

/** Ends a request with this status, and the message as text. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
    readonly headers: Record<string, string> = {},
  ) {
    super(message);
  }

  get response(): Response {
    return textResponse(`${this.message}\n`, this.status, this.headers);
  }
}

export function textResponse(text: string, status = 200, headers: Record<string, string> = {}): Response {
  return new Response(text, { status, headers: { "Content-Type": "text/plain; charset=utf-8", ...headers } });
}

function contentPolicy(origin: string | undefined): string {
  return [
    "default-src 'none'",
    // The decoder of Sixel pictures is WebAssembly. This does not let text be run as JavaScript.
    "script-src 'self' 'wasm-unsafe-eval'",
    // xterm.js makes style elements for its colours and sizes.
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data:",
    "font-src 'self'",
    "manifest-src 'self'",
    // Older Safari does not count a WebSocket as 'self'. The policy has no way to spell an IPv6 address.
    origin && !origin.includes("[") ? `connect-src 'self' ${origin.replace("http", "ws")}` : "connect-src 'self'",
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
  ].join("; ");
}

/** Adds what every answer carries. `origin` is the server's own, if the request got as far as telling that. */
export function secured(response: Response, origin: string | undefined): Response {
  const { headers } = response;
  headers.set("Content-Security-Policy", contentPolicy(origin));
  headers.set("X-Content-Type-Options", "nosniff");
  headers.set("X-Frame-Options", "DENY");
  headers.set("Referrer-Policy", "same-origin");
  headers.set("Cross-Origin-Resource-Policy", "same-origin");
  if (!headers.has("Cache-Control")) headers.set("Cache-Control", "no-store");
  if (origin?.startsWith("https:")) headers.set("Strict-Transport-Security", `max-age=${ONE_YEAR_SECONDS}`);
  return response;
}
