// The four model APIs that agents speak, as far as the agents need them: how to read a request, and how to stream a reply.
import { randomUUID } from "node:crypto";
import type { Conversation, Tool, ToolCall } from "./scenes.ts";

/** The events of one streamed reply. An event with a `type` is sent under that name. */
export interface Stream {
  open: object[];
  text(piece: string): object;
  close(text: string, call?: ToolCall): (object | string)[];
}

export interface Api<Body = never> {
  path: RegExp;
  read(body: Body): Conversation;
  stream(): Stream;
  /** The reply to a request that asks for no stream. */
  whole(text: string): object;
}

type Content = string | { type?: string; text?: string }[] | null;

interface Message {
  type?: string;
  role?: string;
  content?: Content;
}

const MODEL = "mock-model";

function newId(prefix: string): string {
  return `${prefix}_${randomUUID().replaceAll("-", "")}`;
}

function inputsOf(content: Content | undefined): (string | null)[] {
  if (typeof content === "string") return [content];
  return (content ?? []).map((part) => (part.type === "tool_result" ? null : (part.text ?? "")));
}

function anthropicMessage(content: object[], stop_reason: string | null): object {
  const usage = { input_tokens: 12, output_tokens: 12 };
  return { id: newId("msg"), type: "message", role: "assistant", model: MODEL, content, stop_reason, usage };
}

const anthropic: Api<{ messages: Message[]; tools?: { name: string; input_schema?: Tool["parameters"] }[] }> = {
  path: /\/messages$/,
  read: ({ messages, tools = [] }) => ({
    inputs: messages.flatMap(({ role, content }) => (role === "user" ? inputsOf(content) : [])),
    tools: tools.map(({ name, input_schema }) => ({ name, parameters: input_schema })),
  }),
  stream: () => ({
    open: [
      { type: "message_start", message: anthropicMessage([], null) },
      { type: "content_block_start", index: 0, content_block: { type: "text", text: "" } },
    ],
    text: (text) => ({ type: "content_block_delta", index: 0, delta: { type: "text_delta", text } }),
    close: (_, call) => [
      { type: "content_block_stop", index: 0 },
      ...(call ? anthropicCall(call) : []),
      { type: "message_delta", delta: { stop_reason: call ? "tool_use" : "end_turn" }, usage: { output_tokens: 12 } },
      { type: "message_stop" },
    ],
  }),
  whole: (text) => anthropicMessage([{ type: "text", text }], "end_turn"),
};

function anthropicCall({ name, input }: ToolCall): object[] {
  return [
    { type: "content_block_start", content_block: { type: "tool_use", id: newId("toolu"), name, input: {} } },
    { type: "content_block_delta", delta: { type: "input_json_delta", partial_json: JSON.stringify(input) } },
    { type: "content_block_stop" },
  ].map((event) => ({ ...event, index: 1 }));
}

function responseMessage(id: string, text: string): object {
  return { id, type: "message", role: "assistant", content: text ? [{ type: "output_text", text }] : [] };
}

const openAiResponses: Api<{ input: Message[]; tools?: (Tool & { tools?: Tool[] })[] }> = {
  path: /\/responses$/,
  read: ({ input, tools = [] }) => ({
    inputs: input.flatMap(({ type, role, content }) => {
      if (type === "function_call_output") return [null];
      return role === "user" ? inputsOf(content) : [];
    }),
    tools: tools.flatMap((tool) => tool.tools?.map((inner) => ({ ...inner, namespace: tool.name })) ?? tool),
  }),
  stream() {
    const response = { id: newId("resp"), usage: { input_tokens: 12, output_tokens: 12, total_tokens: 24 } };
    const item_id = newId("msg");
    const callItem = ({ name, namespace, input }: ToolCall) => ({
      type: "function_call",
      namespace,
      call_id: newId("call"),
      name,
      arguments: JSON.stringify(input),
    });
    return {
      open: [
        { type: "response.created", response },
        { type: "response.output_item.added", output_index: 0, item: responseMessage(item_id, "") },
      ],
      text: (delta) => ({ type: "response.output_text.delta", item_id, output_index: 0, content_index: 0, delta }),
      close: (text, call) => [
        ...[responseMessage(item_id, text), ...(call ? [callItem(call)] : [])].map((item, output_index) => ({
          type: "response.output_item.done",
          output_index,
          item,
        })),
        { type: "response.completed", response },
      ],
    };
  },
  whole: (text) => ({ id: newId("resp"), status: "completed", output: [responseMessage(newId("msg"), text)] }),
};

const CHAT_USAGE = { prompt_tokens: 12, completion_tokens: 12, total_tokens: 24 };

const openAiChat: Api<{ messages: Message[]; tools?: { function: Tool }[] }> = {
  path: /\/chat\/completions$/,
  read: ({ messages, tools = [] }) => ({
    inputs: messages.flatMap(({ role, content }) => {
      if (role === "tool") return [null];
      return role === "user" ? inputsOf(content) : [];
    }),
    tools: tools.map((tool) => tool.function),
  }),
  stream() {
    const head = { id: newId("chatcmpl"), object: "chat.completion.chunk", created: 0, model: MODEL };
    const chunk = (delta: object, finish_reason: string | null = null) => ({
      ...head,
      choices: [{ index: 0, delta, finish_reason }],
    });
    const callChunk = ({ name, input }: ToolCall) =>
      chunk({
        tool_calls: [
          { index: 0, id: newId("call"), type: "function", function: { name, arguments: JSON.stringify(input) } },
        ],
      });
    return {
      open: [chunk({ role: "assistant", content: "" })],
      text: (content) => chunk({ content }),
      close: (_, call) => [
        ...(call ? [callChunk(call)] : []),
        { ...chunk({}, call ? "tool_calls" : "stop"), usage: CHAT_USAGE },
        "[DONE]",
      ],
    };
  },
  whole: (content) => ({
    id: newId("chatcmpl"),
    object: "chat.completion",
    created: 0,
    model: MODEL,
    choices: [{ index: 0, message: { role: "assistant", content }, finish_reason: "stop" }],
    usage: CHAT_USAGE,
  }),
};

interface GeminiRequest {
  contents: { role: string; parts: { text?: string; functionResponse?: object }[] }[];
  tools?: { functionDeclarations?: { name: string; parametersJsonSchema?: Tool["parameters"] }[] }[];
}

function geminiReply(part: object, finishReason?: string): object {
  return {
    candidates: [{ index: 0, content: { role: "model", parts: [part] }, finishReason }],
    usageMetadata: { promptTokenCount: 12, candidatesTokenCount: 12, totalTokenCount: 24 },
  };
}

const gemini: Api<GeminiRequest> = {
  path: /:(generateContent|streamGenerateContent)$/,
  read: ({ contents, tools = [] }) => ({
    inputs: contents
      .flatMap(({ role, parts }) => (role === "user" ? parts : []))
      .map((part) => (part.functionResponse ? null : (part.text ?? ""))),
    tools: tools
      .flatMap((group) => group.functionDeclarations ?? [])
      .map(({ name, parametersJsonSchema }) => ({ name, parameters: parametersJsonSchema })),
  }),
  stream: () => ({
    open: [],
    text: (text) => geminiReply({ text }),
    close: (_, call) => [
      geminiReply(call ? { functionCall: { name: call.name, args: call.input } } : { text: "" }, "STOP"),
    ],
  }),
  whole: (text) => geminiReply({ text }, "STOP"),
};

export const APIS: readonly Api[] = [anthropic, openAiResponses, openAiChat, gemini];
