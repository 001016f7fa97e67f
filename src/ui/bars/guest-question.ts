import { keyName } from "../../input/key.ts";
import type { ModeInfo, Plugin, PluginEvent, PluginHost } from "../../plugins/api/api.ts";
import { ellipsize, type Line } from "../kit/line.ts";
import { CANCEL_KEYS, pageSize, plainText, renderPage } from "../kit/page.ts";

const OFFERS = [
  { keys: ["1"], label: "Zoom in: it fills the terminal", answer: "fullscreen" },
  { keys: ["2"], label: "Control it while it has the focus", answer: "descend" },
  { keys: CANCEL_KEYS, label: "Dismiss", answer: "dismiss" },
] as const;
const MAX_NAME_COLUMNS = 32;

/** Asks what to do about a session that has started in the focused pane. */
export function guestQuestion(host: PluginHost): Plugin {
  let info: ModeInfo | undefined;
  let name = "";
  const lines = (): Line[] => (info ? describe(info, name) : []);
  const answerTo = (key: string): string | undefined =>
    OFFERS.find(({ keys }) => keys.some((each) => each === key))?.answer;
  host.subscribe("ClientUpdate", "NestingUpdate", "Key");
  host.command("SetOverlayKeys", { keys: OFFERS.flatMap(({ keys }) => keys), allTyping: true });

  return {
    update(event: PluginEvent): boolean {
      if (event.type === "ClientUpdate") info = event.data;
      else if (event.type === "NestingUpdate") name = event.data.guest?.name ?? "";
      host.command("SetOverlayBox", { ...pageSize(lines()), title: "Nested session", side: "pane" });
      const answer = event.type === "Key" && answerTo(keyName(event.data));
      if (answer) host.command("RunActions", [{ name: "answer-guest-question", args: { answer } }]);
      return true;
    },
    render: (size) => renderPage(lines(), size),
  };
}

function describe({ theme }: ModeInfo, name: string): Line[] {
  const { emphasis } = theme.text_unselected;
  return [
    [
      plainText(" "),
      ellipsize(plainText(name, emphasis[2]), MAX_NAME_COLUMNS),
      plainText(" is running in this pane. "),
    ],
    [],
    ...OFFERS.map(({ keys, label }) => [
      plainText(` <${keys[0]!.toUpperCase()}>`.padEnd(7), emphasis[3]),
      plainText(`${label} `),
    ]),
  ];
}
