// The page's service worker. It takes a tap on a notification to the pane, and neither sees nor stores any request.

declare const self: ServiceWorkerGlobalScope;

/** The script is ROOT/assets/notifications.js. */
const ROOT = new URL("..", self.location.href).href;

async function goToPane({ uid, address }: { uid: string; address: string }): Promise<void> {
  // They come with the last to have had the focus first.
  const windows = await self.clients.matchAll({ type: "window", includeUncontrolled: true });
  const page = windows.find(({ url }) => `${url}/`.startsWith(ROOT));
  page?.postMessage({ uid });
  await (page ? page.focus() : self.clients.openWindow(address));
}

self.addEventListener("install", () => self.skipWaiting());
self.addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(goToPane(event.notification.data));
});

export {};
