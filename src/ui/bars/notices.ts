import type { Notice } from "../../plugins/api/api.ts";
import type { Asked } from "../../session/focus/questions.ts";
import { ellipsize, type Line, lineWidth, span } from "../kit/line.ts";
import type { Painter } from "../kit/painter.ts";

/** The bar with the highest rank shows notices: the one that covers the least useful text with them. */
export const NOTICE_RANKS = { tabBar: 1, compactBar: 2, statusBar: 3 } as const;

/** A question's answers are shortened before it is cut to less than this. */
const LEAST_QUESTION_COLUMNS = 20;

/** The folders before a leading `file:line:column`. They give way to the message that follows. */
const FOLDERS_OF_PLACE = /^\/[^:]*\/(?=[^/:]+:\d+:\d+: )/;

function oneLine(text: string): string {
  return ` ${text.replace(/\s+/g, " ")} `;
}

function alarm(mark: string, painter: Painter): Line {
  return painter.withArrows([span(` ${mark} `, painter.roles.alarm)]);
}

export function drawNotice({ level, text }: Notice, painter: Painter, columns: number): Line {
  const isError = level === "error";
  const mark = isError ? alarm("!", painter) : [];
  const color = isError ? undefined : painter.theme.text_unselected.emphasis[2];
  const room = columns - lineWidth(mark);
  const whole = painter.text(oneLine(text), color);
  const message = whole.width <= room ? whole : painter.text(oneLine(text.replace(FOLDERS_OF_PLACE, "")), color);
  return [...mark, ellipsize(message, room)];
}

/** The question gives way to its answers. */
export function drawQuestion({ text, answers: offered }: Asked, painter: Painter, columns: number): Line {
  const { emphasis } = painter.theme.text_unselected;
  const question = painter.text(oneLine(text), emphasis[0]);
  const mark = alarm("?", painter);
  const ribbons = offered.flatMap(({ key, label }) => [
    painter.text(` ${key} `, emphasis[2]),
    ...painter.ribbon(label),
  ]);
  if (lineWidth([...mark, question, ...ribbons]) <= columns) return [...mark, question, ...ribbons];

  const words = offered.flatMap(({ key, label }) => [painter.text(` ${key}`, emphasis[2]), painter.text(` ${label} `)]);
  const keys = [painter.text(` ${offered.map(({ key }) => key).join("/")}`, emphasis[2])];
  const answers = lineWidth(words) + Math.min(question.width, LEAST_QUESTION_COLUMNS) <= columns ? words : keys;
  const room = Math.max(0, columns - lineWidth(answers));
  return lineWidth(mark) + question.width <= room
    ? [...mark, question, ...answers]
    : [ellipsize(question, room), ...answers];
}
