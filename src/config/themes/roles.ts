import { indexedColor } from "../../vt/color.ts";
import type { Roles, Theme } from "./theme.ts";

/** A grey that can be read on dark and on light backgrounds. Zellij's themes have no colour for lesser text. */
const GREY = indexedColor(244);

/** A theme's own roles, or else those that follow from its components. */
export function rolesOf({ roles, text_unselected: text, exit_code_success, exit_code_error }: Theme): Roles {
  return (
    roles ?? {
      faint: GREY,
      line: GREY,
      accent: text.emphasis[1],
      good: exit_code_success.base,
      bad: exit_code_error.base,
      warning: text.emphasis[0],
      alarm: { foreground: text.base, background: exit_code_error.base },
      match: { foreground: text.background, background: text.emphasis[2] },
      currentMatch: { foreground: text.background, background: text.emphasis[0] },
      selectsInColor: true,
      isBold: true,
    }
  );
}
