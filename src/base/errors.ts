/** The word that scripts read in a JSON error, and the exit status that goes with it. */
export const EXIT_STATUS = {
  failed: 1,
  no_session: 1,
  invalid: 2,
  not_found: 3,
  conflict: 4,
  gone: 5,
  timeout: 124,
} as const;

export type ErrorCode = keyof typeof EXIT_STATUS;

export interface ErrorDetails {
  code: ErrorCode;
  /** What happened, as a sentence. */
  message: string;
  /** What to do next. */
  hint?: string;
}

/** A failure that the user can understand and act on. Any other exception is a bug in girih. */
export class UserError extends Error {
  readonly code: ErrorCode;
  readonly hint: string | undefined;

  constructor({ code, message, hint }: ErrorDetails) {
    super(message);
    this.code = code;
    this.hint = hint;
  }

  get details(): ErrorDetails {
    return { code: this.code, message: this.message, hint: this.hint };
  }
}

export function invalid(message: string, hint?: string): UserError {
  return new UserError({ code: "invalid", message, hint });
}

export function conflict(message: string, hint?: string): UserError {
  return new UserError({ code: "conflict", message, hint });
}

export function failed(message: string, hint?: string): UserError {
  return new UserError({ code: "failed", message, hint });
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
