import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import {
  type CallToolRequest,
  CallToolRequestSchema,
  type CallToolResult,
  ErrorCode,
  ListToolsRequestSchema,
  McpError,
  type ProgressToken,
  type ServerNotification,
} from "@modelcontextprotocol/sdk/types.js";
import { version } from "../../package.json";
import { invalid } from "../base/errors.ts";
import type { ConfigPlace } from "../protocol/messages.ts";
import { toGirihError } from "../sdk/error.ts";
import { allOffers, inToolTerms, type Offer, toResult } from "./offer.ts";
import { createPaneFinder } from "./own-pane.ts";
import { INSTRUCTIONS } from "./tools.ts";

/** How long calls may go on after the input has ended. A pipe of requests gets its answers, and no wait lingers. */
const SHUTDOWN_MS = 2000;
const PROGRESS_MS = 1000;

function toFailure(error: unknown): CallToolResult {
  const { code, message, hint } = toGirihError(error);
  return { ...toResult({ error: code, message: inToolTerms(message), hint }), isError: true };
}

/** Reports the seconds that a call has taken, which keeps a client from giving up on it. Returns what stops it. */
function reportProgress(
  progressToken: ProgressToken | undefined,
  tool: string,
  send: (notification: ServerNotification) => Promise<void>,
): () => void {
  if (progressToken === undefined) return () => {};
  let progress = 0;
  const timer = setInterval(() => {
    progress += PROGRESS_MS / 1000;
    const params = { progressToken, progress, message: `${tool} has run for ${progress} s` };
    // If the client has gone, the end of its streams stops the server.
    send({ method: "notifications/progress", params }).catch(() => {});
  }, PROGRESS_MS);
  return () => clearInterval(timer);
}

/** Serves the Model Context Protocol on the standard streams, until the other side closes either. */
export async function serveMcp(
  session: string | undefined,
  readOnly: boolean,
  findPlace: () => ConfigPlace,
): Promise<void> {
  const everything = allOffers(session, findPlace);
  const offers = everything.filter(({ tool }) => !readOnly || tool.annotations?.readOnlyHint);
  const findPane = createPaneFinder();
  const call = async (
    offer: Offer,
    params: CallToolRequest["params"],
    signal: AbortSignal,
  ): Promise<CallToolResult> => {
    if (!offers.includes(offer)) throw invalid(`${offer.tool.name} is not allowed, because this server is read-only.`);
    return offer.call(params.arguments ?? {}, signal, () => findPane(params._meta));
  };

  const running = new Set<Promise<CallToolResult>>();
  const server = new Server({ name: "girih", version }, { capabilities: { tools: {} }, instructions: INSTRUCTIONS });
  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: offers.map(({ tool }) => tool) }));
  server.setRequestHandler(CallToolRequestSchema, ({ params }, { signal, sendNotification }) => {
    const offer = everything.find(({ tool }) => tool.name === params.name);
    if (!offer) throw new McpError(ErrorCode.InvalidParams, `Unknown tool: ${params.name}`);
    const stopProgress = reportProgress(params._meta?.progressToken, params.name, sendNotification);
    const result = call(offer, params, signal).catch(toFailure);
    running.add(result);
    return result.finally(() => {
      stopProgress();
      running.delete(result);
    });
  });

  const ended = Promise.withResolvers<unknown>();
  server.onclose = () => ended.resolve(undefined);
  process.stdin.once("end", ended.resolve).once("error", ended.resolve);
  process.stdout.on("error", ended.resolve);
  await server.connect(new StdioServerTransport());
  await ended.promise;

  // The SDK starts a call, and writes its answer, a few promises later than the read and the result.
  await Bun.sleep(0);
  await Promise.race([Promise.all(running), Bun.sleep(SHUTDOWN_MS)]);
  await Bun.sleep(0);
  await new Promise<void>((resolve) => process.stdout.end(resolve));
}
