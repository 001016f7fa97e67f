import type { PluginHost } from "../../../plugins/api/api.ts";
import type { Destination } from "../../../plugins/api/session.ts";
import { TextField } from "../../kit/field.ts";
import type { Page } from "../../kit/frame.ts";
import type { Ink } from "../../kit/ink.ts";
import { CANCEL_KEYS } from "../../kit/page.ts";
import { layoutList, outline } from "../layout-manager/choices.ts";

/** The page on which a new session gets its layout and its folder. */
export class NewSession {
  readonly layouts = layoutList();
  private readonly search = new TextField("Layout:", "type to search");
  private readonly folder = new TextField("Folder:", "this one");
  private focus = this.search;

  constructor(private readonly host: PluginHost) {}

  edited(): void {
    this.layouts.filter(this.search.text);
  }

  /** Opens the file picker, which answers through a pipe. */
  browse(): unknown {
    // A configuration of its own makes it a new picker, whatever others are open.
    const request = { request_id: crypto.randomUUID() };
    return this.host.command("MessageToPlugin", {
      url: "filepicker",
      name: "filepicker",
      configuration: request,
      args: request,
      newPlugin: { floating: true, focus: true, title: "Choose a folder for the new session" },
    });
  }

  takeFolder(path: string): void {
    this.folder.text = path;
  }

  page(ink: Ink, name: string, go: (destination: Destination) => unknown, back: () => void): Page {
    const layout = this.layouts.selected;
    const nextField = (): void => {
      this.focus = this.focus === this.search ? this.folder : this.search;
    };
    return {
      top: [[ink.text("New session ", "title"), ink.text(name, "name")], this.folder, this.search],
      focus: this.focus,
      body: this.layouts,
      bottom: outline(ink, layout?.metadata),
      keys: [
        {
          keys: ["Enter"],
          label: "Start",
          run: () => layout && go({ name, layout, cwd: this.folder.text || undefined }),
        },
        { keys: ["Tab"], label: this.focus === this.search ? "Type a folder" : "Search layouts", run: nextField },
        { keys: ["Ctrl f"], label: "Browse", run: () => this.browse() },
        { keys: CANCEL_KEYS, label: "Back", run: back },
      ],
    };
  }
}
