import type { ActionCall } from "../protocol/action-call.ts";
import type { KdlNode, Position } from "./kdl/nodes.ts";
import type { Warnings } from "./kdl/warnings.ts";

/** What reading one action needs to know of the file around it. */
export interface ActionScope {
  /** It stands in the `girih` block, where every action and mode may be named. */
  extended: boolean;
  warnings: Warnings;
  cwd: string;
  defaultLayout: string;
  /** Throws unless the layout loads and has one tab. */
  checkTabLayout(name: string, at: Position): void;
}

/** What reading a config needs from the layers above this one. */
export interface ConfigContext {
  /** Where relative paths start. */
  cwd: string;
  readAction(node: KdlNode, scope: ActionScope): ActionCall;
  /** Gives the number of the layout's tabs, or throws why it does not load. */
  checkLayout(nameOrPath: string, folder: string | undefined): number;
}
