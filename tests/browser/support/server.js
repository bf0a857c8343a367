// Serves dist/ on loopback, as a plain static host would.
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname } from "node:path";

const TYPES = { html: "text/html", css: "text/css", js: "text/javascript", mjs: "text/javascript", json: "application/json", wasm: "application/wasm" };
export const contentType = (name) => TYPES[extname(name).slice(1)] ?? "application/octet-stream";

/** Nothing is found outside `folder`, so a file asked for by an absolute path goes missing. */
export function serveSite(folder = "/") {
  return serve(folder, async (request, response) => {
    const { pathname } = new URL(request.url, "http://localhost");
    const name = pathname === folder ? "index.html" : pathname.slice(folder.length);
    const isInside = pathname.startsWith(folder);
    const body = isInside && (await readFile(new URL(`../../../dist/${name}`, import.meta.url)).catch(() => null));
    response.writeHead(body ? 200 : 404, { "Content-Type": contentType(name), "Access-Control-Allow-Origin": "*" });
    response.end(body || "");
  });
}

/** Another origin, with a single page. */
export const servePage = (html) => serve("/", (_, response) => response.setHeader("Content-Type", "text/html").end(html));

export async function serve(folder, respond) {
  const server = createServer(respond);
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const close = () => {
    server.closeAllConnections();
    server.close();
  };
  return { address: `http://127.0.0.1:${server.address().port}${folder}`, close };
}
