import { type Key, keyName } from "../../input/key.ts";
import { markChanged } from "../../session/changes.ts";
import { isGrouping } from "../../session/focus/groups.ts";
import { askedAbout } from "../../session/focus/guests.ts";
import { modalSlot } from "../../session/focus/modal.ts";
import { type Arrangement, arrange } from "../../session/geometry/arrangement.ts";
import { isPlugin, tabOf } from "../../session/lookup.ts";
import { isMobilePart, mobilePartPane } from "../../session/mobile/bars.ts";
import { hasMobileBars } from "../../session/mobile/mobile.ts";
import { DOCKED_SIDEBAR } from "../../session/sidebar.ts";
import type { Client, Pane, Session } from "../../session/state.ts";
import type { PaneScreen } from "../../session/text/pane-screen.ts";
import type { OverlayRequest } from "../api/view.ts";
import type { Builtins } from "./builtins.ts";
import type { Instance } from "./instance.ts";
import { hasRoom, Lifecycle } from "./lifecycle.ts";
import { overlayId, overlayPane, placeOverlay } from "./overlays.ts";
import { type PlacedPopover, placePopover } from "./popovers.ts";
import type { PluginInput } from "./running-plugin.ts";
import type { PluginServices } from "./services.ts";
import { StateRound } from "./state-round.ts";

const GROUP_BOX: OverlayRequest = { name: "multiple-select", configuration: {} };
const GUEST_QUESTION: OverlayRequest = { name: "guest-question", configuration: {} };
/** It opens the menu of a mobile terminal, unless it is bound or the keyboard is locked. */
const MOBILE_MENU_KEY = "Alt m";

/** The plugins that were in a client's last frame. */
interface ViewCache {
  session: Session;
  drawn: ReadonlySet<Instance>;
  /** The overlays that the plugins in sight bring with them, and those of background apps. */
  companions: readonly Instance[];
  showsNotices: boolean;
  popover: PlacedPopover | undefined;
}

/** The running plugins of a session: what each client sees of them, and where its input goes. */
export class PluginInstances {
  readonly lifecycle: Lifecycle;
  private readonly views = new Map<Client, ViewCache>();

  constructor(services: PluginServices, builtins: Builtins) {
    this.lifecycle = new Lifecycle(services, builtins);
  }

  forgetClient(client: Client): void {
    this.lifecycle.forgetClient(client);
    this.views.delete(client);
  }

  /** A plugin that is out of the client's sight is drawn first, so that a script can read it. */
  screenOf(pane: Pane, client: Client, session: Session): PaneScreen | undefined {
    const known = this.lifecycle.find(pane.id, client);
    if (
      !isPlugin(pane) ||
      isMobilePart(pane) ||
      pane === DOCKED_SIDEBAR ||
      (known && this.views.get(client)?.drawn.has(known))
    )
      return known?.screen;
    const arrangement = arrange(session, tabOf(session, pane));
    const slot = arrangement.slots.get(pane.id);
    if (!slot || !hasRoom(slot)) return known?.screen;
    const instance = this.lifecycle.instanceFor(pane, client);
    instance.presentation.showsNotices = false;
    instance.sendStates(new StateRound(session, instance.client, "frame", arrangement));
    instance.draw(slot.inner);
    return instance.screen;
  }

  /** Returns whether the plugin now wants to be drawn. */
  send(pane: Pane, client: Client, event: PluginInput): boolean {
    return this.lifecycle.instanceFor(pane, client).send(event);
  }

  /**
   * Offers a keystroke to the plugins that take all keys, and to the client's overlays. Returns whether one took
   * it.
   */
  intercept(client: Client, key: Key, isAskedAboutGuest: boolean): boolean {
    if ((client.mobile && this.offerToMobileMenu(client, key)) || this.lifecycle.intercept(client, key)) return true;
    const view = this.views.get(client);
    if (!view || (view.companions.length === 0 && !isGrouping(client) && !isAskedAboutGuest)) return false;
    const { mode, config } = client;
    const isTyped = (mode === config.baseMode || mode === "locked") && !config.keys[mode].has(keyName(key));
    const taker = this.overlaysOf(client, view.companions, isAskedAboutGuest).find((overlay) =>
      overlay.wantsKey(key, isTyped),
    );
    if (taker?.send({ type: "key", data: key })) markChanged(view.session);
    return taker !== undefined;
  }

  /** The popover of the client's last frame. */
  popoverOf(client: Client): PlacedPopover | undefined {
    return this.views.get(client)?.popover;
  }

  /** Whether a bar showed notices and questions when the client's plugins were last refreshed. */
  showsNotices(client: Client): boolean {
    return this.views.get(client)?.showsNotices === true;
  }

  /**
   * Tells the plugins that a client can see what has changed, lets them draw, and adds its overlays to
   * `arrangement`.
   */
  refresh(session: Session, client: Client, arrangement: Arrangement): void {
    const slots = [...arrangement.slots.values()].filter((slot) => isPlugin(slot.pane) && slot.shown && hasRoom(slot));
    const instances = slots.map(({ pane }) => this.lifecycle.instanceFor(pane, client));
    const companions = instances.flatMap(({ presentation: { companion } }) =>
      companion ? [this.overlayFor(companion, client)] : [],
    );
    companions.push(...this.lifecycle.overlayApps(client));
    const asked = askedAbout(session, client);
    const overlays = this.overlaysOf(client, companions, asked !== undefined);
    const round = new StateRound(session, client, "frame", arrangement);
    const noticeBar = bestForNotices(instances);

    const wasSelectable = slots.map(({ pane }) => pane.selectable);
    instances.forEach((instance, index) => {
      instance.isVisible = true;
      // A watcher sees the apps of the client that it follows.
      if (instance.client === client) {
        instance.presentation.showsNotices = instance === noticeBar;
        instance.sendStates(round);
      }
      const isPhones = instance.client !== client && instance.client.mobile !== undefined;
      instance.draw((isPhones && instance.screen?.terminal) || slots[index]!.inner);
    });
    // A bar that has become a pane, or the reverse, changes the frames and sizes of the others.
    if (slots.some(({ pane }, index) => pane.selectable !== wasSelectable[index])) markChanged(session);

    if (client.mobile) this.lifecycle.find(mobilePartPane("menu").id, client)?.sendStates(round);
    for (const overlay of overlays) {
      overlay.sendStates(round);
      const slot = placeOverlay(
        overlay.pane,
        overlay.presentation.box,
        arrangement.viewport,
        asked && arrangement.slots.get(asked.id)?.inner,
      );
      if (!slot) continue;
      overlay.draw(slot.inner);
      arrangement.slots.set(slot.pane.id, slot);
    }
    const drawn = new Set([...instances, ...overlays]);
    if (client.modal) {
      const slot = modalSlot(client, client.modal);
      const modal = this.lifecycle.instanceFor(client.modal, client);
      modal.isVisible = true;
      modal.sendStates(round);
      if (hasRoom(slot)) modal.draw(slot.inner);
      arrangement.slots.set(slot.pane.id, slot);
      drawn.add(modal);
    }
    const opened = instances.findIndex(({ presentation }) => presentation.popover);
    const wanted = instances[opened]?.presentation.popover;
    const popover = wanted && placePopover(wanted, slots[opened]!.rect, client.size);
    this.views.set(client, { session, drawn, companions, showsNotices: noticeBar !== undefined, popover });
  }

  private offerToMobileMenu(client: Client, key: Key): boolean {
    if (!hasMobileBars(client)) return false;
    const { session, run } = this.lifecycle.services;
    const { mode, config, mobile } = client;
    if (keyName(key) === MOBILE_MENU_KEY && mode !== "locked" && !config.keys[mode].has(MOBILE_MENU_KEY)) {
      // It starts afresh only if it has heard that it was closed.
      this.informMobileMenu(session, client);
      run(client, [{ name: "toggle-mobile-menu", args: { menu: mobile?.menu ?? "main" } }]);
      return true;
    }
    if (!mobile?.menu) return false;
    this.informMobileMenu(session, client).send({ type: "key", data: key });
    markChanged(session);
    return true;
  }

  /** Keys may come faster than frames, so the menu does not wait to be drawn to learn what it shows. */
  private informMobileMenu(session: Session, client: Client): Instance {
    const menu = this.lifecycle.instanceFor(mobilePartPane("menu"), client);
    menu.sendStates(new StateRound(session, client, "frame"));
    return menu;
  }

  /** The group's box is there as soon as the group is, so a key typed before the next frame reaches it. */
  private overlaysOf(client: Client, companions: readonly Instance[], isAskedAboutGuest: boolean): readonly Instance[] {
    if (isAskedAboutGuest) return [...companions, this.overlayFor(GUEST_QUESTION, client)];
    return isGrouping(client) ? [...companions, this.overlayFor(GROUP_BOX, client)] : companions;
  }

  private overlayFor(request: OverlayRequest, client: Client): Instance {
    return this.lifecycle.find(overlayId(request), client) ?? this.lifecycle.instanceFor(overlayPane(request), client);
  }
}

function bestForNotices(instances: readonly Instance[]): Instance | undefined {
  const rank = (instance: Instance | undefined): number => instance?.presentation.noticeRank ?? 0;
  return instances.reduce<Instance | undefined>((best, each) => (rank(each) > rank(best) ? each : best), undefined);
}
