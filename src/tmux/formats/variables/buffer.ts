import { decodeOs } from "../../../base/os-string.ts";
import { bufferSample, findBuffer } from "../../buffers.ts";
import { paneText, seconds, type Variables, variablesOf } from "./variable.ts";

const ofBuffer = variablesOf(({ server, buffer, client }) => findBuffer(server, buffer, client));

export const BUFFER_VARIABLES: Variables = {
  buffer_created: ofBuffer("When the buffer was made", ({ createdAt }) => seconds(createdAt)),
  buffer_full: paneText(ofBuffer("All of the buffer's text", (buffer) => decodeOs(buffer.readBytes()))),
  buffer_name: ofBuffer("The buffer's name", ({ name }) => name),
  buffer_sample: paneText(ofBuffer("The start of the buffer's text, on one line", bufferSample)),
  buffer_size: ofBuffer("The buffer's size in bytes", ({ bytes }) => bytes),
};
