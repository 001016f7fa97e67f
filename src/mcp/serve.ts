import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { CallToolRequestSchema, type CallToolResult, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { version } from "../../package.json";
import { invalid } from "../base/errors.ts";
import type { Json } from "../protocol/action-call.ts";
import { toGirihError } from "../sdk/error.ts";
import { allOffers, inToolTerms } from "./offer.ts";
import { INSTRUCTIONS } from "./tools.ts";

/** How long calls may go on after the input has ended. A pipe of requests gets its answers, and no wait lingers. */
const SHUTDOWN_MS = 2000;

function toResult(value: Json | undefined = {}): CallToolResult {
  const text = typeof value === "string" ? value : JSON.stringify(value);
  const isObject = typeof value === "object" && value !== null && !Array.isArray(value);
  return { content: [{ type: "text", text }], structuredContent: isObject ? value : undefined };
}

function toFailure(error: unknown): CallToolResult {
  const { code, message, hint } = toGirihError(error);
  return { ...toResult({ error: code, message: inToolTerms(message), hint }), isError: true };
}

/** Serves the Model Context Protocol on the standard streams, until the other side closes either. */
export async function serveMcp(session: string | undefined, readOnly: boolean): Promise<void> {
  const everything = allOffers(session);
  const offers = everything.filter(({ tool }) => !readOnly || tool.annotations?.readOnlyHint);
  const call = async (name: string, given: Record<string, unknown>, signal: AbortSignal): Promise<Json | undefined> => {
    const offer = everything.find(({ tool }) => tool.name === name);
    if (!offer) throw invalid(`There is no tool named ${JSON.stringify(name)}.`);
    if (!offers.includes(offer)) throw invalid(`${name} is not allowed, because this server is read-only.`);
    return offer.call(given, signal);
  };

  const running = new Set<Promise<CallToolResult>>();
  const server = new Server({ name: "girih", version }, { capabilities: { tools: {} }, instructions: INSTRUCTIONS });
  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: offers.map(({ tool }) => tool) }));
  server.setRequestHandler(CallToolRequestSchema, ({ params }, { signal }) => {
    const result = call(params.name, params.arguments ?? {}, signal).then(toResult, toFailure);
    running.add(result);
    return result.finally(() => running.delete(result));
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
