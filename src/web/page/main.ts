import { App } from "./app.ts";
import { useLinks } from "./links.ts";
import { followLoginLink } from "./login.ts";
import { PaneTexts } from "./pane-text.ts";
import { startPhoneView } from "./phone/index.ts";
import { loadArrowFont } from "./screen.ts";
import { useSelection } from "./selection.ts";

const app = new App();
// For the browser's console, and for tools that drive the page: what a GPU draws cannot be read from the document.
Object.assign(window, { girih: app });
await Promise.all([followLoginLink(), loadArrowFont()]);
const texts = new PaneTexts(app);
useLinks(app, texts);
useSelection(app, texts);
startPhoneView(app, texts);
app.followAddress();
