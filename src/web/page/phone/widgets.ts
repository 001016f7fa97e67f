import { button } from "../dom.ts";

/** Outlines on a grid of 24. */
const ICONS = {
  left: "M19 12H5m6-6-6 6 6 6",
  right: "M5 12h14m-6-6 6 6-6 6",
  up: "M12 19V5m-6 6 6-6 6 6",
  down: "M12 5v14m-6-6 6 6 6-6",
  expand: "m7 10 5 5 5-5",
  close: "m6 6 12 12M18 6 6 18",
  check: "m5 13 4 4L19 7",
  plus: "M12 5v14M5 12h14",
  minus: "M5 12h14",
  menu: "M4 7h16M4 12h16M4 17h16",
  keyboard: "M3 6h18v12H3zM7 10h.01M10.3 10h.01M13.7 10h.01M17 10h.01M8 14h8",
  phone: "M7 3h10v18H7zM11 18h2",
  copy: "M9 9h11v11H9zM5 15H4V4h11v1",
  paste: "M9 3h6v4H9zM9 5H5v16h14V5h-4",
  desktop: "M3 5h18v11H3zM9 20h6m-3-4v4",
  list: "M9 7h11M9 12h11M9 17h11M4.5 7h.01M4.5 12h.01M4.5 17h.01",
  trash: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
  detach: "M5 19h14M12 5l7 9H5z",
  leave: "M10 4H5v16h5m0-8h10m-4-4 4 4-4 4",
} as const;

const SVG = "http://www.w3.org/2000/svg";

export type IconName = keyof typeof ICONS;

export function icon(name: IconName): SVGElement {
  const picture = document.createElementNS(SVG, "svg");
  picture.setAttribute("viewBox", "0 0 24 24");
  picture.setAttribute("class", "phone-icon");
  picture.ariaHidden = "true";
  picture.appendChild(document.createElementNS(SVG, "path")).setAttribute("d", ICONS[name]);
  return picture;
}

export function iconButton(name: IconName, label: string, press: () => void): HTMLButtonElement {
  return Object.assign(button("phone-icon-button", press, icon(name)), { ariaLabel: label });
}

/** A press on it leaves the focus where it is, and so the soft keyboard too. */
export function leaveFocusAlone(bar: HTMLElement): void {
  bar.addEventListener("mousedown", (event) => event.preventDefault());
}
