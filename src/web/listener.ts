import { failed, messageOf } from "../base/errors.ts";
import { MAX_REPLY_BYTES } from "../protocol/frames.ts";
import { MAX_INPUT_FRAME_BYTES, MAX_LOGIN_BYTES } from "../protocol/web.ts";
import type { Log } from "../storage/log.ts";
import { identifyPeer, type Peer } from "./request-auth.ts";
import { Refusal, secured, textResponse } from "./responses.ts";
import type { Routes, Upgrade } from "./routes.ts";
import type { WebSettings } from "./settings.ts";

const SLOW_REQUEST_SECONDS = 10;
/** The idle timeout, for a socket on which nothing moves either way, as when its reader is stuck. */
const STUCK_SOCKET_SECONDS = 60;

type Listener = Bun.Server<Upgrade>;

/** Binds the address, and hands requests to the routes and WebSocket events to their clients. */
export function listen(settings: WebSettings, routes: Routes, log: Log): Listener {
  const { ip, port, tls } = settings;

  async function fetch(request: Request, listener: Listener): Promise<Response | undefined> {
    let peer: Peer | undefined;
    try {
      peer = identifyPeer(request.headers, listener.requestIP(request)?.address ?? "", settings);
      const pending = routes.answer(request, peer);
      // An upgrade is not awaited, so that nothing can happen to its client between the check and the opening.
      const answer = pending instanceof Promise ? await pending : pending;
      if (answer instanceof Response) return secured(answer, peer.origin);
      if (listener.upgrade(request, { data: answer })) return undefined;
      throw new Refusal(400, "This address is for a WebSocket.");
    } catch (error) {
      if (error instanceof Refusal) return secured(error.response, peer?.origin);
      if (!request.signal.aborted) log.error(error);
      return secured(textResponse("The web server has failed. Its log says why.\n", 500), peer?.origin);
    }
  }

  try {
    return Bun.serve<Upgrade>({
      hostname: ip,
      port,
      tls: tls && { cert: tls.cert, key: tls.key },
      development: false,
      reusePort: false,
      idleTimeout: SLOW_REQUEST_SECONDS,
      maxRequestBodySize: MAX_LOGIN_BYTES,
      fetch,
      websocket: {
        maxPayloadLength: MAX_INPUT_FRAME_BYTES,
        // Past this limit output would be dropped. What bounds the queue is that the session is no longer read.
        backpressureLimit: MAX_REPLY_BYTES,
        idleTimeout: STUCK_SOCKET_SECONDS,
        perMessageDeflate: false,
        open: (socket) => socket.data.client.opened(socket),
        message: (socket, message) => socket.data.client.received(socket, message),
        pong: (socket) => socket.data.client.heard(),
        drain: (socket) => socket.data.client.drained(socket),
        close: (socket) => socket.data.client.closed(socket),
      },
    });
  } catch (error) {
    throw failed(`Cannot listen on ${ip} port ${port}: ${messageOf(error)}`, "Choose another with --ip or --port.");
  }
}
