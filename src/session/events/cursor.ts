// A cursor says how far a long request has come. Its client keeps the latest, and gives it to the next server.
// That may be a later version, so a cursor's fields only grow.

import { invalid, type UserError } from "../../base/errors.ts";
import { type Shape, ShapeError } from "../../base/shape.ts";
import type { Json } from "../../protocol/action-call.ts";

/** The client words this for the user, since it knows how much of the answer has come. */
export function notResumable(): UserError {
  return invalid("The request cannot be resumed.");
}

export function readCursor<Cursor>(shape: Shape<Cursor>, cursor: Json): Cursor {
  try {
    return shape(cursor, { path: "cursor", dropped: () => {} });
  } catch (error) {
    throw error instanceof ShapeError ? notResumable() : error;
  }
}
