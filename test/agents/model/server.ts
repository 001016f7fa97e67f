// A model server on loopback for real agents to talk to. It takes any key.
import { APIS, type Api, type Stream } from "./apis.ts";
import { type Answer, continuesTurn, lastPrompt, type Prompt, replyTo } from "./scenes.ts";

/** One request that carried a prompt, or a tool's result for it. */
export interface Exchange extends Prompt {
  continues: boolean;
  isRefused: boolean;
  /** When the reply was complete, or was cut off. */
  ended?: number;
}

export class MockModel implements Disposable {
  /** Oldest first. It shows which prompts really arrived, and how often. */
  readonly exchanges: Exchange[] = [];
  private readonly server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    idleTimeout: 0,
    fetch: (request) => this.serve(request),
  });

  get url(): string {
    return `http://127.0.0.1:${this.server.port}`;
  }

  [Symbol.dispose](): void {
    void this.server.stop(true);
  }

  private async serve(request: Request): Promise<Response> {
    const { pathname } = new URL(request.url);
    const api = APIS.find(({ path }) => path.test(pathname)) as Api<unknown> | undefined;
    if (!api) return refusal(404);
    const body = (await request.json()) as { stream?: boolean };
    const conversation = api.read(body);
    const prompt = lastPrompt(conversation);
    const streams = body.stream === true || pathname.endsWith(":streamGenerateContent");
    // Agents also send the prompt to have a title made of it. Such a request offers no tools.
    const aside = conversation.tools.length === 0 && /\btitle\b/i.test(JSON.stringify(body));
    const isRetry = this.exchanges.some(({ tag }) => tag === prompt?.tag);
    const reply = aside ? { pieces: ["A trial"], pace: 0 } : replyTo(conversation, isRetry);
    const exchange: Exchange | null =
      prompt && !aside ? { ...prompt, continues: continuesTurn(conversation), isRefused: "status" in reply } : null;
    if (exchange) this.exchanges.push(exchange);
    if (exchange && ("status" in reply || !streams)) exchange.ended = Date.now();
    if ("status" in reply) return refusal(reply.status);
    if (!streams) return Response.json(api.whole(reply.pieces.join("")));
    const events = send(api.stream(), reply, exchange ?? {}, request.signal);
    return new Response(events, { headers: { "content-type": "text/event-stream" } });
  }
}

function refusal(status: number): Response {
  const type = status < 500 ? "invalid_request_error" : "api_error";
  return Response.json(
    { type: "error", error: { type, code: status, message: "The mock model refuses." } },
    { status },
  );
}

async function* send(stream: Stream, answer: Answer, progress: { ended?: number }, signal: AbortSignal) {
  try {
    yield* stream.open.map(serverSentEvent);
    for (const piece of answer.pieces) {
      await Bun.sleep(answer.pace);
      if (signal.aborted) return;
      yield serverSentEvent(stream.text(piece));
    }
  } finally {
    progress.ended = Date.now();
  }
  yield* stream.close(answer.pieces.join(""), answer.call).map(serverSentEvent);
}

function serverSentEvent(event: object | string): string {
  if (typeof event === "string") return `data: ${event}\n\n`;
  return `${"type" in event ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`;
}
