export type Json = null | boolean | number | string | Json[] | { [key: string]: Json | undefined };

/** One use of an action, as plain data: what a key is bound to, a CLI call sends and a plugin runs. */
export interface ActionCall {
  /** The action's name on the command line, such as `new-pane`. */
  name: string;
  args?: Readonly<Record<string, Json | undefined>>;
}
