import { App } from "./app.ts";
import { startPhoneView } from "./phone/index.ts";
import { loadArrowFont } from "./screen.ts";

const app = new App();
// For the browser's console, and for tools that drive the page: what a GPU draws cannot be read from the document.
Object.assign(window, { girih: app });
await loadArrowFont();
startPhoneView(app);
app.followAddress();
