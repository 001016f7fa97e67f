import type { Theme } from "../config/themes/theme.ts";
import type { Size } from "../layout/rect.ts";
import { PERMISSIONS, type PermissionPrompt } from "../plugins/api/permissions.ts";
import { ellipsize, type Line, lineWidth } from "./kit/line.ts";
import { plainText, renderPage } from "./kit/page.ts";
import { wrap } from "./kit/wrap.ts";

const QUESTION = "Allow? (y/n)";
const CALL_FOR_FOCUS = "Click to answer.";

/** Asks for permissions in as much detail as fits. The question itself is never cut. */
export function renderPrompt({ location, permissions, hasFocus }: PermissionPrompt, theme: Theme, size: Size): string {
  const { columns, rows } = size;
  const { emphasis } = theme.text_unselected;
  const hasRoom = columns > 2 * (QUESTION.length + CALL_FOR_FOCUS.length);
  const question = plainText(hasFocus || !hasRoom ? QUESTION : `${QUESTION} ${CALL_FOR_FOCUS}`, emphasis[2]);
  const heading = wrap(`The plugin ${location} asks for permission to:`, columns, rows).map((text) => [
    plainText(text),
  ]);
  const listed = permissions.map((name): Line => {
    const meaning = [plainText(" • ", emphasis[3]), plainText(PERMISSIONS[name])];
    const named = [...meaning, plainText(` (${name})`, emphasis[0])];
    return lineWidth(named) <= columns ? named : meaning;
  });
  if (heading.length + listed.length < rows) return renderPage([...heading, [], ...listed, [], [question]], size);

  const brief = `${location.split("/").at(-1)} asks for permission: ${permissions.join(", ")}.`;
  if (rows > 1) {
    const lines = wrap(brief, columns, rows - 1).map((text) => [ellipsize(plainText(text), columns)]);
    return renderPage([...lines, [question]], size);
  }
  return renderPage(
    [[ellipsize(plainText(brief), Math.max(0, columns - question.text.length - 1)), plainText(" "), question]],
    size,
  );
}
