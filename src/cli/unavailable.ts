import { failed, type UserError } from "../protocol/errors.ts";

export function notInThisVersion(what: string): UserError {
  return failed(`${what} is not in this version of girih.`);
}
