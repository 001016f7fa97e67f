import { UserError } from "../../base/errors.ts";
import { nearestHint } from "../../base/nearest.ts";
import type { ActionScope } from "../../config/context.ts";
import { kdlError, quoted } from "../../config/kdl/errors.ts";
import { defined } from "../../config/kdl/fields.ts";
import type { KdlNode } from "../../config/kdl/nodes.ts";
import { Warnings } from "../../config/kdl/warnings.ts";
import type { ActionCall } from "../../protocol/action-call.ts";
import type { Action, ArgRecord } from "../core/define.ts";
import { ACTIONS, requireAction } from "../registry.ts";
import { readDeclared, refusal } from "./declared.ts";
import { kebabCase, pascalCase } from "./names.ts";
import { type ZellijAction, zellijActions } from "./zellij.ts";

function callOf(name: string, given: ArgRecord): ActionCall {
  const args = defined(given);
  return Object.keys(args).length > 0 ? { name, args } : { name };
}

function readZellijForm({ action: name, form }: ZellijAction, node: KdlNode, scope: ActionScope): ActionCall {
  const { warnings } = scope;
  const action = requireAction(name);
  const call = callOf(name, form.read(node, scope, action.args));
  const child = form.hasSettings ? undefined : node.children?.[0];
  if (child) warnings.add(child.at, `${node.name} takes no settings here, so this is ignored.`);
  const reason = refusal(action, call.args ?? {});
  if (!reason) return call;
  // Zellij takes it and does nothing when the key is pressed.
  warnings.add(node.at, `This ${node.name} is ignored: ${reason}`);
  return { name: "no-op" };
}

function ownAction(name: string): Action | undefined {
  const action = ACTIONS.get(kebabCase(name));
  return action && pascalCase(action.name) === name ? action : undefined;
}

/** In the `girih` block an action may be written Zellij's way, or with any argument that it declares. */
function readEitherForm(zellij: ZellijAction, node: KdlNode, scope: ActionScope): ActionCall {
  const action = requireAction(zellij.action);
  const warnings = new Warnings();
  let fault: UserError | undefined;
  try {
    const call = readZellijForm(zellij, node, { ...scope, warnings });
    if (warnings.count === 0) return call;
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    fault = error;
  }
  const call = callOf(action.name, readDeclaredOr(fault, action, node, scope.warnings));
  const layout = call.args?.layout;
  if (typeof layout === "string") scope.checkTabLayout(layout, node.at);
  return call;
}

function readDeclaredOr(fault: UserError | undefined, action: Action, node: KdlNode, warnings: Warnings): ArgRecord {
  try {
    return readDeclared(action, node, warnings);
  } catch (error) {
    // With no settings it was most likely meant in Zellij's form, whose message is then the one to give.
    throw fault && node.props.size === 0 && !node.children ? fault : error;
  }
}

export function readAction(node: KdlNode, scope: ActionScope): ActionCall {
  const zellij = zellijActions().get(node.name);
  if (zellij) return scope.extended ? readEitherForm(zellij, node, scope) : readZellijForm(zellij, node, scope);
  const own = ownAction(node.name);
  if (own && scope.extended) return callOf(own.name, readDeclared(own, node, scope.warnings));
  if (own) {
    const message = `Zellij cannot bind ${node.name}, and would refuse this file.`;
    throw kdlError(node.at, message, "Move the binding into girih { keybinds { } }.");
  }
  const known = [...zellijActions().keys(), ...(scope.extended ? [...ACTIONS.keys()].map(pascalCase) : [])];
  throw kdlError(node.at, `${quoted(node.name)} is not an action.`, nearestHint(node.name, known));
}
