import { json, type Shape } from "../../protocol/shape.ts";

export interface PluginMouse {
  action:
    | "click"
    | "right-click"
    | "drag"
    | "release"
    | "hover"
    | "leave"
    | "wheel-up"
    | "wheel-down"
    | "wheel-left"
    | "wheel-right";
  /** Within the plugin's pane. */
  x: number;
  y: number;
}

export const mouse: Shape<PluginMouse> = json();
