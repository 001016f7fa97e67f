import type { ListedSession, SessionList } from "../../protocol/web.ts";
import { addressOf } from "./address.ts";
import { fetchSessions, type Refusal } from "./api.ts";
import { brand } from "./brand.ts";
import { element } from "./dom.ts";
import { ago, counted, phrases } from "./wording.ts";

const REFRESH_MS = 3000;

export type ListWays = { goToSession(name?: string): void; show(view: HTMLElement): void; askForLogin(): void };

function details(session: ListedSession): string {
  if (session.exited) return "Open it to bring it back";
  if (!session.web_clients_allowed) return "To share it, press Ctrl o and then s in it";
  return phrases(
    counted(session.tab_count, "tab"),
    counted(session.pane_count, "pane"),
    counted(session.connected_clients, "client"),
    `started ${ago(session.creation_secs_ago)}`,
  );
}

function badgeOf(session: ListedSession): [kind: string, label: string] {
  if (session.exited) return ["exited", "Exited"];
  if (!session.web_clients_allowed) return ["private", "Not shared"];
  if (session.blocked) return ["blocked", `${session.blocked} blocked`];
  if (session.done) return ["done", `${session.done} done`];
  return session.attention ? ["attention", "Needs attention"] : ["running", "Running"];
}

function row(session: ListedSession, ways: ListWays): HTMLElement {
  const [kind, label] = badgeOf(session);
  const onclick = (event: MouseEvent): void => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    ways.goToSession(session.name);
  };
  const link = element(
    "a",
    { className: "session", ...(kind !== "private" && { href: addressOf(session.name), onclick }) },
    element("strong", {}, session.name),
    element("span", { className: "muted" }, details(session)),
    element("span", { className: `tag ${kind}` }, label),
  );
  return element("li", {}, link);
}

function creationForm(ways: ListWays): HTMLElement {
  const name = element("input", {
    className: "text-input",
    ariaLabel: "Session name",
    placeholder: "Name (optional)",
    autocapitalize: "off",
  });
  name.oninput = () => {
    const isValid = !/\/|^\.\.?$/.test(name.value.trim());
    name.setCustomValidity(isValid ? "" : 'A name is not "." or "..", and has no "/".');
  };
  const onsubmit = (event: Event): void => {
    event.preventDefault();
    ways.goToSession(name.value.trim() || undefined);
  };
  const submit = element("button", { className: "button primary" }, "New session");
  return element("form", { className: "creation", onsubmit }, name, submit);
}

/** Shows the list once it is known that no login is needed, and keeps it current until `signal` says to stop. */
export function showSessionList(ways: ListWays, signal: AbortSignal): void {
  const list = element("ul", { className: "card sessions", ariaLabel: "Sessions" });
  const problem = element("p", { className: "problem", role: "alert" });
  const creation = creationForm(ways);
  const view = element("div", { className: "home" }, brand(), creation, problem, list);

  const fill = ({ sessions, is_read_only }: SessionList): void => {
    problem.textContent = "";
    creation.hidden = is_read_only;
    const rows = sessions.map((session) => row(session, ways));
    const none = is_read_only ? "No session is being shared." : "There are no sessions yet.";
    if (rows.length === 0) rows.push(element("li", { className: "empty muted" }, none));
    // Replacing rows that have not changed would take the focus away.
    if (rows.map((made) => made.textContent).join("") !== list.textContent) list.replaceChildren(...rows);
  };
  const refresh = async (): Promise<void> => {
    try {
      if (!signal.aborted && !(document.hidden && view.isConnected)) fill(await fetchSessions());
    } catch (error) {
      if ((error as Refusal).needsLogin && !signal.aborted) return ways.askForLogin();
      problem.textContent = (error as Refusal).message;
    }
    if (signal.aborted) return;
    if (!view.isConnected) ways.show(view);
    setTimeout(refresh, REFRESH_MS);
  };
  void refresh();
}
