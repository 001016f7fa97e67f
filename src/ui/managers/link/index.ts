import type { App, AppEvent, AppHost } from "../../../plugins/api/api.ts";

/** Marks the path under the pointer. A click with Alt opens a file in the editor, and a folder in the file picker. */
export function start(host: AppHost): App {
  host.subscribe("HighlightClicked");
  host.command("SetPaneRegexHighlights", {
    highlights: [{ pattern: "", paths: true, onHover: true, italic: true, underline: true, tooltip: "Open" }],
  });
  return {
    update(event: AppEvent): boolean {
      if (event.type === "HighlightClicked") open(host, event.data.context);
      return false;
    },
    render: () => "",
  };
}

function open(host: AppHost, { file, folder, line }: Readonly<Record<string, string>>): void {
  // As an action, a failure is shown to the user.
  if (file) host.run({ name: "edit", args: { file, floating: true, ...(line && { lineNumber: Number(line) }) } });
  if (!folder) return;
  host.command("MessageToPlugin", {
    url: "filepicker",
    configuration: { caller_cwd: folder },
    name: "filepicker",
    args: { open_directly: "true" },
    newPlugin: { floating: true, focus: true, title: `Browse: ${folder}`, cwd: folder },
  });
}
