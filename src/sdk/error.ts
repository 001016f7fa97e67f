import { messageOf, UserError } from "../base/errors.ts";

/** Why a call failed. `code` is the word that the command line prints as `error`. */
export class GirihError extends UserError {
  override readonly name = "GirihError";
}

export function toGirihError(error: unknown): GirihError {
  if (error instanceof GirihError) return error;
  return new GirihError(error instanceof UserError ? error : { code: "failed", message: messageOf(error) });
}
