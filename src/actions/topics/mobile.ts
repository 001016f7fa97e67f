import { failed, invalid } from "../../base/errors.ts";
import { ALT, CTRL, parseLiberalKey } from "../../input/key.ts";
import { DIRECTIONS } from "../../layout/rect.ts";
import { askForFit, isFitted } from "../../session/mobile/fit.ts";
import { hasMobileBars, mobileArea, setPreferences } from "../../session/mobile/mobile.ts";
import { panBy } from "../../session/mobile/view.ts";
import { MOBILE_MENUS, type MobileView } from "../../session/model.ts";
import type { Client } from "../../session/state.ts";
import { arg } from "../core/arg.ts";
import { requireAttached } from "../core/common.ts";
import { defineAction } from "../core/define.ts";

function requireMobile({ mobile }: Client): MobileView {
  if (mobile) return mobile;
  throw failed("The client is not in mobile mode.");
}

export const toggleMobileMode = defineAction({
  name: "toggle-mobile-mode",
  summary: "Show one pane at a time, as on a phone, or stop doing so.",
  run({ session, client }) {
    requireAttached({ session, client });
    setPreferences(client, { chosen: !client.mobile });
  },
});

export const toggleMobileFit = defineAction({
  name: "toggle-mobile-fit",
  summary: "Give the pane the size of a mobile client's window, or leave it its own and pan over it.",
  run({ session, client }) {
    requireMobile(client);
    askForFit(session, client, !isFitted(session, client));
  },
});

export const panMobileView = defineAction({
  name: "pan-mobile-view",
  summary: "Move a mobile client's view by half its window, over a pane that is larger.",
  args: { direction: arg.choice(DIRECTIONS)({ positional: true, required: true, help: "The way to go" }) },
  run({ session, client }, { direction }) {
    requireMobile(client);
    const { columns, rows } = mobileArea(client);
    const [across, down] = [Math.ceil(columns / 2), Math.ceil(rows / 2)];
    const x = direction === "left" ? -across : direction === "right" ? across : 0;
    const y = direction === "up" ? -down : direction === "down" ? down : 0;
    panBy(session, client, { x, y });
  },
});

export const toggleMobileMenu = defineAction({
  name: "toggle-mobile-menu",
  summary: "Open a mobile terminal's menu or one of its lists, or close it if it is open.",
  args: { menu: arg.choice(MOBILE_MENUS)({ positional: true, help: "By default, main" }) },
  run({ client }, { menu = "main" }) {
    const mobile = requireMobile(client);
    if (!hasMobileBars(client)) throw failed("A browser has its menu in the page.");
    mobile.menu = mobile.menu === menu ? undefined : menu;
  },
});

export const tapKey = defineAction({
  name: "tap-key",
  summary: "Press a key of a mobile terminal's key row, as if on its keyboard.",
  internal: true,
  args: { key: arg.text({ positional: true, required: true, help: "The key" }) },
  run({ session, client }, args) {
    requireMobile(client);
    const key = parseLiberalKey(args.key);
    if (!key) throw invalid(`${JSON.stringify(args.key)} is not a key.`);
    session.clientRuntime.press(client, key);
  },
});

export const toggleStickyModifier = defineAction({
  name: "toggle-sticky-modifier",
  summary: "Hold Ctrl or Alt down for a mobile terminal's next key, or let it go.",
  internal: true,
  args: { modifier: arg.choice(["ctrl", "alt"])({ positional: true, required: true, help: "The modifier" }) },
  run({ client }, { modifier }) {
    requireMobile(client).sticky ^= modifier === "ctrl" ? CTRL : ALT;
  },
});
