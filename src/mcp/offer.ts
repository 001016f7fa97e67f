import type { CallToolResult, Tool } from "@modelcontextprotocol/sdk/types.js";
import { type Args, arg, checkArgs, flagName } from "../actions/core/arg.ts";
import type { ArgRecord } from "../actions/core/define.ts";
import { requireAction } from "../actions/registry.ts";
import { invalid } from "../base/errors.ts";
import { nearestHint } from "../base/nearest.ts";
import { liveSessions } from "../directory/sessions.ts";
import type { Json } from "../protocol/action-call.ts";
import type { ConfigPlace } from "../protocol/messages.ts";
import type { Environment } from "../protocol/pane-variables.ts";
import { Connection } from "../sdk/connection.ts";
import { isRequired, programArgs, programHelp } from "../sdk/surface.ts";
import { capResult, GREATEST_MAX_BYTES, LEAST_MAX_BYTES, USUAL_MAX_BYTES } from "./cap.ts";
import { type LocalTool, setupTools } from "./setup-tools.ts";
import { ACTION_TOOLS, type ActionTool, READS } from "./tools.ts";

type Given = Readonly<Record<string, unknown>>;

/** A tool as it is listed, and what calling it does. */
export interface Offer {
  tool: Tool;
  /** `findPane` gives the variables that name the caller's pane. */
  call(given: Given, signal: AbortSignal, findPane: () => Promise<Environment>): Promise<CallToolResult>;
}

const SESSION_ARGS = { session: arg.text({ help: "By default the session that you run in, else the only one" }) };
const CAP_ARGS = {
  maxBytes: arg.integer({ help: `Cut the text to this size, from ${LEAST_MAX_BYTES} to ${GREATEST_MAX_BYTES}` }),
};

/**
 * `structuredContent` must be an object, so a list or a text goes under `key`. It is never left out: some clients then
 * make it by parsing the text, and fail on a list or on a screen that reads "42".
 */
export function toResult(result: Json | undefined = {}, key = "result", maxBytes = USUAL_MAX_BYTES): CallToolResult {
  const { value, isCut } = capResult(result, maxBytes);
  const isObject = typeof value === "object" && value !== null && !Array.isArray(value);
  const structuredContent = { ...(isObject ? value : { [key]: value }), ...(isCut && { truncated: true }) };
  const text = typeof value === "string" ? value : JSON.stringify(isObject ? structuredContent : value);
  return { content: [{ type: "text", text }], structuredContent };
}

function readMaxBytes(given: Json | undefined = USUAL_MAX_BYTES): number {
  if (Number(given) >= LEAST_MAX_BYTES && Number(given) <= GREATEST_MAX_BYTES) return Number(given);
  throw invalid(`max_bytes takes a number from ${LEAST_MAX_BYTES} to ${GREATEST_MAX_BYTES}, not ${given}.`);
}

function snakeCase(name: string): string {
  return flagName(name).replaceAll("-", "_");
}

/** Help and errors are worded for the command line, where `pane_id` is `--pane-id`. */
export function inToolTerms(text: string): string {
  return text.replace(/"(?:[^"\\]|\\.)*"|--([a-z][a-z-]*)/g, (quoted, flag?: string) =>
    flag ? snakeCase(flag) : quoted,
  );
}

function inputSchema(args: Args, defaults: ArgRecord = {}): Tool["inputSchema"] {
  const entries = Object.entries(args);
  const properties = entries.map(([name, each]) => [
    snakeCase(name),
    { ...each.schema, description: inToolTerms(programHelp(each)), default: defaults[name] },
  ]);
  const required = entries.filter(([, each]) => isRequired(each)).map(([name]) => snakeCase(name));
  return { type: "object", properties: Object.fromEntries(properties), required, additionalProperties: false };
}

/** Gives the arguments their declared names, and refuses any that the tool does not offer. */
function rename(args: Args, given: Given): ArgRecord {
  const names = new Map(Object.keys(args).map((name) => [snakeCase(name), name]));
  const entries = Object.entries(given).map(([key, value]) => {
    if (names.has(key)) return [names.get(key), value];
    throw invalid(`There is no argument named ${JSON.stringify(key)}.`, nearestHint(key, names.keys()));
  });
  return Object.fromEntries(entries);
}

function offerAction(declared: ActionTool, usualSession: string | undefined): Offer {
  const { name, description, annotations, without = [], fixed = {}, defaults = () => ({}), target } = declared;
  const offered = programArgs(requireAction(declared.action), [...without, ...Object.keys(fixed)]);
  const args: Args = { ...offered, ...(declared.returnsText && CAP_ARGS), ...SESSION_ARGS };
  return {
    tool: {
      name,
      description,
      annotations,
      inputSchema: inputSchema(args, { maxBytes: USUAL_MAX_BYTES, ...defaults({}) }),
    },
    async call(given, signal, findPane): Promise<CallToolResult> {
      const { session, maxBytes, ...values } = checkArgs(args, rename(args, given));
      const limit = readMaxBytes(maxBytes);
      if (target && !target.some((each) => each in values))
        throw invalid(`${target.map(snakeCase).join(" or ")} is required.`);
      if (values.allSessions && session !== undefined) throw invalid("all_sessions cannot be used with session.");
      await using connection = values.allSessions
        ? new Connection(undefined)
        : await Connection.open((session as string | undefined) ?? usualSession, await findPane());
      const call = { name: declared.action, args: { ...defaults(values), ...values, ...fixed } };
      return toResult(await connection.request(call, signal), declared.resultKey, limit);
    },
  };
}

const listSessions: LocalTool = {
  name: "list_sessions",
  description: "List the running sessions, oldest first. Other tools take a name from here as session.",
  annotations: READS,
  resultKey: "sessions",
  args: {},
  run: () => liveSessions(),
};

function offerLocal({ name, description, annotations, resultKey, args, run }: LocalTool): Offer {
  return {
    tool: { name, description, annotations, inputSchema: inputSchema(args) },
    call: async (given) => toResult(await run(checkArgs(args, rename(args, given))), resultKey),
  };
}

export function allOffers(usualSession: string | undefined, findPlace: () => ConfigPlace): Offer[] {
  const actions = ACTION_TOOLS.map((tool) => offerAction(tool, usualSession));
  return [offerLocal(listSessions), ...actions, ...setupTools(findPlace).map(offerLocal)];
}
