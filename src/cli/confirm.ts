import { readSync } from "node:fs";
import { failed } from "../base/errors.ts";
import { printLine } from "./output.ts";

const STDIN = 0;
const MAX_ANSWER_BYTES = 256;

function readAnswer(): string {
  const answer = Buffer.alloc(MAX_ANSWER_BYTES);
  try {
    return answer.toString("utf8", 0, readSync(STDIN, answer));
  } catch {
    return "";
  }
}

/** Throws unless the answer is yes. */
export function confirm(question: string): void {
  printLine(`${question} [y/N]`);
  if (!/^y(es)?$/i.test(readAnswer().trim())) throw failed("Nothing was done.", "Answer y, or give --yes.");
}
