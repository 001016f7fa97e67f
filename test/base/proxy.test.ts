import { expect, test } from "bun:test";
import { proxyFor } from "../../src/base/proxy.ts";

const proxies = { http_proxy: "plain:1", HTTPS_PROXY: "http://secure:2" };

test.each([
  ["http://a.example/", {}, undefined],
  ["http://a.example/", proxies, "http://plain:1"],
  ["https://a.example/", proxies, "http://secure:2"],
  ["https://a.example/", { ALL_PROXY: "http://any:3" }, "http://any:3"],
  ["http://a.example/", { ...proxies, no_proxy: "*" }, undefined],
  ["http://a.example/", { ...proxies, NO_PROXY: "other, .Example" }, undefined],
  ["http://anexample/", { ...proxies, no_proxy: "example" }, "http://plain:1"],
  ["http://a.example/", { ...proxies, no_proxy: "a.example:80" }, undefined],
  ["http://a.example/", { ...proxies, no_proxy: "a.example:81" }, "http://plain:1"],
  ["http://[::1]:8/", { ...proxies, no_proxy: "::1" }, undefined],
])("%s with %j goes through %s", (url, variables, expected) => {
  expect(proxyFor(new URL(url), variables).url).toBe(expected);
});
