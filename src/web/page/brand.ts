import { urlOf } from "./address.ts";
import { element } from "./dom.ts";

export function brand(): HTMLElement {
  return element(
    "h1",
    { className: "brand" },
    element("img", { src: urlOf("assets/icon.svg").href, alt: "" }),
    "girih",
  );
}
