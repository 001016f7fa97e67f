import type { SessionEntry } from "../../protocol/directory.ts";
import { focusablePanes, paneBadges } from "../../session/activity/attention.ts";
import { markChanged } from "../../session/changes.ts";
import { focusedPane } from "../../session/focus/focus.ts";
import { askedOf } from "../../session/focus/questions.ts";
import type { Arrangement } from "../../session/geometry/arrangement.ts";
import { everyone, tabOf } from "../../session/lookup.ts";
import { isFitted } from "../../session/mobile/fit.ts";
import { waysToPan } from "../../session/mobile/view.ts";
import type { MobileView } from "../../session/model.ts";
import { paneLabel, tabLabel } from "../../session/view/labels.ts";
import type { PluginContext } from "../api/define.ts";
import { observeUntil } from "../api/observing.ts";
import type { MobileInfo } from "../api/view.ts";
import { othersThan } from "./other-sessions.ts";
import type { PluginServices } from "./services.ts";

type Sessions = MobileInfo["otherSessions"];

function summarize({ name, panes }: SessionEntry): NonNullable<Sessions>[number] {
  const state = panes.some((pane) => pane.state === "blocked") ? "blocked" : undefined;
  return { name, state, done: panes.some(({ done }) => done), attention: panes.some(({ attention }) => attention) };
}

/** The other sessions, for the switcher. It follows the directory only while some client has that menu open. */
class SwitcherSessions {
  private sessions: Sessions;
  private following: AbortController | undefined;

  constructor(private readonly services: PluginServices) {}

  /** Undefined until all are known, so that the menu opens on the most urgent. */
  read(): Sessions {
    if (this.following) return this.sessions;
    const { session, directory } = this.services;
    this.following = new AbortController();
    const { signal } = this.following;
    directory.follow(() => this.update(), signal);
    observeUntil(session, signal, ({ type }) => {
      const isOpen = (): boolean => everyone(session).some(({ mobile }) => mobile?.menu === "sessions");
      if (type === "session_ended" || (type === "session_changed" && !isOpen())) this.stop();
    });
    this.sessions = this.current();
    return this.sessions;
  }

  private current(): Sessions {
    const { session, directory } = this.services;
    if (!this.sessions && !directory.isComplete) return undefined;
    return othersThan(session, directory.listing.live).map(summarize);
  }

  private update(): void {
    const sessions = this.current();
    if (Bun.deepEquals(sessions, this.sessions)) return;
    this.sessions = sessions;
    markChanged(this.services.session);
  }

  private stop(): void {
    this.following?.abort();
    this.following = undefined;
    this.sessions = undefined;
  }
}

const createSwitcherSessions = (services: PluginServices): SwitcherSessions => new SwitcherSessions(services);

export function mobileInfo(context: PluginContext, mobile: MobileView, arrangement: Arrangement): MobileInfo {
  const { session, client } = context;
  const focused = focusedPane(session, client);
  const { menu, sticky } = mobile;
  return {
    menu,
    sticky,
    question: askedOf(client),
    isFitted: isFitted(session, client),
    waysToPan: waysToPan(arrangement),
    panes: focusablePanes(session).map((pane) => ({
      id: pane.id,
      title: paneLabel(session, pane),
      tabName: tabLabel(session, tabOf(session, pane)),
      isFocused: pane === focused,
      ...paneBadges(session, pane),
    })),
    otherSessions: menu === "sessions" ? context.perSession(createSwitcherSessions).read() : undefined,
  };
}
