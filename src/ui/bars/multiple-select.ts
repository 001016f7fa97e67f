import { keyName } from "../../input/key.ts";
import type { EventPayload, ModeInfo, Plugin, PluginEvent, PluginHost } from "../../plugins/api/api.ts";
import type { Line } from "../kit/line.ts";
import { pageSize, plainText, renderPage } from "../kit/page.ts";
import { Painter } from "../kit/painter.ts";
import { FULL_FORM, groupItems, paintMenu } from "./status-menu.ts";

type Offer = readonly [key: string, label: string, action?: string];

const CONTROLS: readonly Offer[] = [
  ["Esc", "cancel", "clear-group"],
  ["Tab", "move"],
];
const OPERATIONS: readonly (readonly Offer[])[] = [
  [
    ["b", "break out", "break-group"],
    ["s", "stack", "stack-group"],
    ["c", "close", "close-group"],
  ],
  [
    ["l", "break left", "break-group-left"],
    ["r", "break right", "break-group-right"],
  ],
  [
    ["e", "embed", "embed-group"],
    ["f", "float", "float-group"],
  ],
];

/** Offers what can be done with the marked panes. As an overlay it takes all typing, so that none is half a command. */
export function multipleSelect(host: PluginHost): Plugin {
  let info: ModeInfo | undefined;
  let group: EventPayload<"GroupUpdate">;
  let side: "left" | "right" = "left";
  const lines = (): Line[] => (info ? describe(info, group) : []);
  host.subscribe("ClientUpdate", "GroupUpdate", "Key");
  host.command("SetOverlayKeys", { keys: [], allTyping: true });

  const press = (name: string): void => {
    const action = [CONTROLS, ...OPERATIONS].flat().find(([key]) => key === name)?.[2];
    if (name === "Tab") side = side === "left" ? "right" : "left";
    else if (action) host.command("RunActions", [{ name: action }]);
  };

  return {
    update(event: PluginEvent): boolean {
      if (event.type === "ClientUpdate") info = event.data;
      else if (event.type === "GroupUpdate") group = event.data;
      else if (event.type === "Key") press(keyName(event.data));
      host.command("SetOverlayBox", { ...pageSize(lines()), title: "Multiple Pane Select", side });
      return true;
    },
    render: (size) => renderPage(lines(), size),
  };
}

function describe({ mode, keys, theme, arrowFonts }: ModeInfo, group: EventPayload<"GroupUpdate">): Line[] {
  const { emphasis } = theme.text_unselected;
  const listed = (offers: readonly Offer[]): Line =>
    offers.flatMap(([key, label], place) => [
      plainText(place === 0 ? "" : ", "),
      plainText(`<${key.length > 1 ? key.toUpperCase() : key}>`, emphasis[3]),
      plainText(` - ${label}`),
    ]);
  const size = group?.size ?? 0;
  const marking = groupItems(keys[mode], group?.marking === true);
  return [
    listed(CONTROLS),
    [],
    [plainText(`GROUP ACTIONS (${size} SELECTED ${size === 1 ? "PANE" : "PANES"})`, emphasis[2])],
    ...OPERATIONS.map(listed),
    ...(marking.length > 0 ? [[], paintMenu(new Painter(theme, arrowFonts), marking, FULL_FORM)] : []),
  ];
}
