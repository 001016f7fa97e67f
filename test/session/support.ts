import { dispatch } from "../../src/actions/core/dispatch.ts";
import { combine } from "../../src/config/combine.ts";
import { parseKdl } from "../../src/config/kdl/index.ts";
import { defaultLayout } from "../../src/config/layouts/default-layout.ts";
import { readLayout } from "../../src/config/layouts/read.ts";
import { markChanged } from "../../src/session/changes.ts";
import { openLayout } from "../../src/session/panes/tabs.ts";
import { reconcile } from "../../src/session/reconcile.ts";
import { createSession } from "../../src/session/session.ts";
import { inspectPanes } from "../../src/session/view/describe.ts";
import { EagerSlicer } from "../support/work.ts";

const PORTS = "plugins paneRuntime processes matching agents events scheduler files clientRuntime lifecycle".split(" ");

const UNSAVED =
  `config clients watchers headlessClient revision needsReconcile lastViewedTabIds differ eventLog closedPanes
  pipes searchHistory typed lineFeeds highlighters pointers`.split(/\s+/);

const ignore = () => undefined;

function read(text: string) {
  return readLayout({ document: parseKdl(text, "test.kdl") });
}

/** A session in a world with no processes, where every folder exists and a plugin named like a bar is one. */
export function fakeSession(text?: string, size = { columns: 120, rows: 40 }) {
  const port = new Proxy(
    {
      start(pane) {
        pane.selectable = !pane.program.url?.endsWith("-bar");
      },
      slicer: new EagerSlicer(),
      isFolder: () => true,
      locatePlugin: (url) => url,
      loadLayout: (source) => read(source.text),
    },
    { get: (known, name) => known[name] ?? ignore },
  );
  const ports = Object.fromEntries(PORTS.map((name) => [name, port]));
  const layout = text === undefined ? defaultLayout() : read(text);
  const session = createSession({
    name: "test",
    cwd: "/start",
    size,
    config: combine([{ options: { look: "zellij" } }]),
    layout,
    ports,
  });
  openLayout(session, session.headlessClient, layout, "/start");
  markChanged(session);
  reconcile(session);
  return {
    session,
    act: (name: string, args = {}) => dispatch({ session, client: session.headlessClient }, { name, args }),
    /** The selectable panes as "ID X,Y COLUMNSxROWS", with a star on the focused one of each layer. */
    places: () =>
      inspectPanes(session)
        .filter((pane) => pane.is_selectable)
        .map(
          (it) => `${it.id} ${it.pane_x},${it.pane_y} ${it.pane_columns}x${it.pane_rows}${it.is_focused ? " *" : ""}`,
        ),
    resize(columns: number, rows: number) {
      session.headlessClient.size = { columns, rows };
      markChanged(session);
      reconcile(session);
    },
  };
}

/** The part of a session that is plain data. */
export function stateOf(session) {
  return Object.fromEntries(Object.entries(session).filter(([name]) => ![...PORTS, ...UNSAVED].includes(name)));
}
