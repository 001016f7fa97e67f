// The flags of `attach` and `list-sessions`, whose code is loaded only when they run.

import { arg, expected } from "../actions/core/arg.ts";
import { MAX_COLUMNS, MAX_ROWS, type Window } from "../protocol/messages.ts";
import { sessionArg } from "./command.ts";

function readSize(value: unknown): Window {
  const [columns = 0, rows = 0] = /^(\d+)x(\d+)$/.exec(`${value}`)?.slice(1).map(Number) ?? [];
  if (columns >= 1 && columns <= MAX_COLUMNS && rows >= 1 && rows <= MAX_ROWS) return { columns, rows };
  return expected(`columns and rows from 1x1 to ${MAX_COLUMNS}x${MAX_ROWS}`);
}

export const ATTACH_ARGS = {
  name: sessionArg({
    positional: true,
    help: "A session's name, the start of one, ssh://[user@]host[:port]/NAME or https://host[:port]/NAME",
  }),
  create: arg.flag({ short: "c", help: "Start the session if it is not running" }),
  createBackground: arg.flag({ short: "b", help: "Start the session without attaching to it" }),
  size: arg.custom(
    "one",
    "COLSxROWS",
    readSize,
  )({ needs: ["createBackground"], help: "Its size until a client attaches (120x50)" }),
  ifMissing: arg.flag({ needs: ["createBackground"], help: "Succeed if it is running already" }),
  forceRunCommands: arg.flag({ short: "f", help: "When resurrecting it, run its commands without waiting for Enter" }),
  index: arg.integer({ excludes: ["name"], help: "Choose the Nth session, from 0, oldest first" }),
  nest: arg.flag({
    excludes: ["createBackground"],
    help: "In a pane: show the session there, rather than switch to it",
  }),
  token: arg.text({ short: "t", help: "With a URL: the token to log in with, in place of a prompt" }),
  remember: arg.flag({ short: "r", help: "With a URL: stay logged in for four weeks" }),
  forget: arg.flag({ help: "With a URL: drop the saved login first" }),
  caCert: arg.path({ help: "With a URL: the certificate authority to trust" }),
  insecure: arg.flag({ help: "With a URL: accept any certificate, and plain HTTP to any host" }),
};

export const LIST_ARGS = {
  noFormatting: arg.flag({ short: "n", help: "Leave out the colours" }),
  short: arg.flag({ short: "s", help: "Print only the names" }),
  reverse: arg.flag({ short: "r", help: "Put the newest first" }),
  live: arg.flag({ help: "Leave out those that have exited" }),
  json: arg.flag({ help: "Print JSON" }),
};
