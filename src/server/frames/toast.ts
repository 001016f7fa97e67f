import { contains, type Point } from "../../layout/rect.ts";
import type { Arrangement } from "../../session/geometry/arrangement.ts";
import { isBrowser, seesOnePane } from "../../session/mobile/mobile.ts";
import { isInSidebar } from "../../session/sidebar.ts";
import type { Client } from "../../session/state.ts";
import type { ScenePane } from "../../session/view/scene.ts";
import type { Click } from "../../ui/kit/line.ts";
import { layOutToast, type Toast } from "../../ui/toast.ts";
import { overlayPane } from "./overlay.ts";

/** A phone's bar counts the other panes that wait, and a toast would cover what is being answered. */
function isAnsweringOnPhone(client: Client, { slots }: Arrangement): boolean {
  return seesOnePane(client) && slots.values().some(({ pane }) => pane.activity?.state === "blocked");
}

function toastOf(client: Client, arrangement: Arrangement): Toast | undefined {
  if (!client.toast || client.mobile?.menu || isInSidebar(client)) return undefined;
  if (isBrowser(client) && isAnsweringOnPhone(client, arrangement)) return undefined;
  return layOutToast(client.toast, client, arrangement.viewport);
}

export function toastPane(client: Client, arrangement: Arrangement): ScenePane | undefined {
  const toast = toastOf(client, arrangement);
  if (!toast) return undefined;
  const { rect, rows } = toast;
  return overlayPane(
    rect,
    rows.map(({ text }) => text),
  );
}

/** What a click at a point runs, if the client's toast is there. */
export function toastClickAt(client: Client, arrangement: Arrangement, point: Point): Click | undefined {
  const toast = toastOf(client, arrangement);
  return toast && contains(toast.rect, point) ? toast.rows[point.y - toast.rect.y]?.click : undefined;
}
