import type { EventPayload } from "../../../plugins/api/registry.ts";
import type { Ink } from "../../kit/ink.ts";
import type { Line } from "../../kit/line.ts";
import { counted } from "../../kit/wording.ts";

export type ServerStatus = EventPayload<"WebServerStatus"> | { state: "starting" | "stopping"; url?: undefined };

export interface Sharing {
  sessionName: string;
  state: "on" | "off" | "disabled";
  webClients: number;
  /** Absent unless read-only tokens may watch. */
  watchers?: number | undefined;
}

const LABEL_COLUMNS = 12;

/** Undefined while the session cannot be reached. */
export function sessionUrl(server: ServerStatus | undefined, sharing: Sharing | undefined): string | undefined {
  return server?.url && sharing?.state === "on"
    ? `${server.url}/${encodeURIComponent(sharing.sessionName)}`
    : undefined;
}

function describeServer(ink: Ink, server: ServerStatus | undefined): Line {
  if (server?.state === "offline") return [ink.text("not running", "bad")];
  if (server?.url === undefined) return [ink.text(`${server?.state ?? ""}…`, "faint")];
  const version = server.state === "other-version" ? ` (version ${server.detail})` : "";
  return [ink.text("running", "good"), ink.text(" at "), ink.text(server.url, "accent"), ink.text(version, "faint")];
}

function describeSharing(ink: Ink, { state, webClients, watchers }: Sharing): Line {
  if (state === "disabled") return [ink.text("not shared", "bad"), ink.text(' (web_sharing "disabled")', "faint")];
  if (state === "off") return [ink.text("not shared", "bad")];
  const count = webClients === 0 ? "" : `, ${counted(webClients, "web client")}`;
  if (watchers === undefined) return [ink.text("open to full tokens only", "good"), ink.text(count)];
  return [ink.text("shared", "good"), ink.text(count), ink.text(watchers > 0 ? `, ${watchers} watching` : "")];
}

/** The state of the web server and of this session. It always has three lines, so that the list below stays still. */
export function summary(ink: Ink, server: ServerStatus | undefined, sharing: Sharing | undefined): Line[] {
  const row = (label: string, value: Line): Line => [ink.text(label.padEnd(LABEL_COLUMNS), "title"), ...value];
  const url = sessionUrl(server, sharing);
  const steps = [!server?.url && "start the server", sharing?.state === "off" && "share the session"].filter(Boolean);
  const missing = sharing?.state === "disabled" || steps.length === 0 ? "none" : `none yet: ${steps.join(" and ")}`;
  return [
    row("Web server", describeServer(ink, server)),
    row("Session", sharing ? describeSharing(ink, sharing) : []),
    row("Address", [url ? ink.text(url, "accent") : ink.text(missing, "faint")]),
  ];
}
