import { contains, type Point } from "../../layout/rect.ts";
import type { Arrangement } from "../../session/geometry/arrangement.ts";
import { isInSidebar } from "../../session/sidebar.ts";
import type { Client } from "../../session/state.ts";
import type { ScenePane } from "../../session/view/scene.ts";
import type { Click } from "../../ui/kit/line.ts";
import { layOutToast, type Toast } from "../../ui/toast.ts";
import { overlayPane } from "./overlay.ts";

function toastOf(client: Client, { viewport }: Arrangement): Toast | undefined {
  if (!client.toast || client.mobile?.menu || isInSidebar(client)) return undefined;
  return layOutToast(client.toast, client, viewport);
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
