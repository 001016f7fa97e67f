import type { App, AppHost } from "../../api.ts";

export function start(_host: AppHost): App {
  return { update: () => false, render: () => "" };
}
