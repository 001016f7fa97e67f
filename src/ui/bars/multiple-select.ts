import { keyName } from "../../input/key.ts";
import type { ModeInfo, Plugin, PluginEvent, PluginEvents, PluginHost } from "../../plugins/api/api.ts";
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
  let group: PluginEvents["group"];
  let side: "left" | "right" = "left";
  const lines = (): Line[] => (info ? describe(info, group) : []);
  host.subscribe("mode", "group", "key");

  const press = (name: string): void => {
    const action = [CONTROLS, ...OPERATIONS].flat().find(([key]) => key === name)?.[2];
    if (name === "Tab") side = side === "left" ? "right" : "left";
    else if (action) host.run({ name: action });
  };

  return {
    update(event: PluginEvent): boolean {
      if (event.type === "mode") info = event.data;
      else if (event.type === "group") group = event.data;
      else if (event.type === "key") press(keyName(event.data));
      return true;
    },
    render: (size) => renderPage(lines(), size),
    overlay: {
      box: () => ({ ...pageSize(lines()), title: "Multiple Pane Select", side }),
      wantsKey: (_, isTyped) => isTyped,
    },
  };
}

function describe({ mode, keys, theme, arrowFonts }: ModeInfo, group: PluginEvents["group"]): Line[] {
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
