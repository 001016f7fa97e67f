import type { Plugin, PluginEvent, PluginHost } from "../../../plugins/api/api.ts";

/** Marks the path under the pointer. A click with Alt opens a file in the editor, and a folder in the file picker. */
export function start(host: PluginHost): Plugin {
  host.subscribe("HighlightClicked");
  host.command("SetPaneRegexHighlights", {
    highlights: [{ pattern: "", paths: true, onHover: true, italic: true, underline: true, tooltip: "Open" }],
  });
  return {
    update(event: PluginEvent): boolean {
      if (event.type === "HighlightClicked") open(host, event.data.context);
      return false;
    },
    render: () => "",
  };
}

function open(host: PluginHost, { file, folder, line }: Readonly<Record<string, string>>): void {
  // As an action, a failure is shown to the user.
  if (file)
    host.command("RunActions", [
      { name: "edit", args: { file, floating: true, ...(line && { lineNumber: Number(line) }) } },
    ]);
  if (!folder) return;
  host.command("MessageToPlugin", {
    url: "filepicker",
    configuration: { caller_cwd: folder },
    name: "filepicker",
    args: { open_directly: "true" },
    newPlugin: { floating: true, focus: true, title: `Browse: ${folder}`, cwd: folder },
  });
}
