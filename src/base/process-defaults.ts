export type Variables = Readonly<Record<string, string>>;

/** The soft and the hard limit of each resource, by its number, in decimal: they do not fit a JSON number. */
export type Limits = readonly (readonly [soft: string, hard: string])[];

/**
 * What a session takes from the command that starts it, and gives to the programs in its panes.
 * It may hold secrets, so it is never saved or logged.
 */
export interface ProcessDefaults {
  variables: Variables;
  limits?: Limits;
  umask?: number;
  /** The user's terminal settings, from `shellSettings`. */
  terminal?: string;
}
