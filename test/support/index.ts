export { corpusPath } from "./corpus.ts";
export { eventually } from "./eventually.ts";
export { createHome, EXECUTABLE, type Home, OWN_LOOK, PROJECT_ROOT } from "./home.ts";
export { expectLayout, expectPaneText, expectTabs } from "./layout.ts";
export { needs, needsCorpus } from "./needs.ts";
export { countPluginThreads } from "./processes.ts";
export { crash, keeperPid, killOutright } from "./recovery.ts";
export type { Screen } from "./screen.ts";
export { type AttachedSession, SESSION_NAME, type Session, startHeadless, startSession } from "./session.ts";
