type Tags = HTMLElementTagNameMap;
type Child = Node | string;

/** Strings among the children become text, never markup. */
export function element<Tag extends keyof Tags>(
  tag: Tag,
  properties: Partial<Tags[Tag]> = {},
  ...children: Child[]
): Tags[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function part<Tag extends keyof Tags>(tag: Tag, className: string, ...children: Child[]): Tags[Tag] {
  return Object.assign(element(tag, {}, ...children), { className });
}

export function button(className: string, onclick: () => void, ...children: Child[]): HTMLButtonElement {
  return element("button", { type: "button", className, onclick }, ...children);
}
