// The page and its files, which scripts/compile-page.ts bundles and scripts/compile.ts puts in the executable.
// Its Sixel decoder is WebAssembly, so the CSP's script-src needs 'wasm-unsafe-eval'.

import { basename, extname } from "node:path";

export type Asset = { type: string; bytes: Uint8Array<ArrayBuffer>; etag: string };

const TYPES: Record<string, string> = {
  ".css": "text/css; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".otf": "font/otf",
  ".png": "image/png",
  ".svg": "image/svg+xml",
  ".webmanifest": "application/manifest+json",
};

/** The fixed table, by what follows `/assets/` in a path. */
export async function loadAssets(): Promise<ReadonlyMap<string, Asset>> {
  const assets = new Map<string, Asset>();
  for (const file of Bun.embeddedFiles as readonly File[]) {
    const type = TYPES[extname(file.name)];
    if (type === undefined || !file.name.startsWith("page/")) continue;
    const bytes = await file.bytes();
    assets.set(basename(file.name), { type, bytes, etag: `"${Bun.hash(bytes).toString(36)}"` });
  }
  return assets;
}

/**
 * The same for `/` and `/{session}`. `prefix` is `base_url` as "/some/path", or empty: the links are then relative,
 * which suits any prefix that a proxy strips. The page finds its root from the address of its script.
 */
export function pageHtml(prefix: string): string {
  const assets = Bun.escapeHTML(prefix === "" ? "assets" : `${prefix}/assets`);
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1, viewport-fit=cover, interactive-widget=resizes-content">
<meta name="theme-color" content="#101418">
<title>girih</title>
<link rel="icon" href="${assets}/icon.svg" type="image/svg+xml">
<link rel="apple-touch-icon" href="${assets}/icon-192.png">
<link rel="manifest" href="${assets}/app.webmanifest">
<link rel="stylesheet" href="${assets}/page.css">
<script type="module" src="${assets}/page.js"></script>
</head>
<body><noscript>girih needs JavaScript.</noscript></body>
</html>
`;
}
