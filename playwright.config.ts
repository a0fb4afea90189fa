import { defineConfig } from "@playwright/test";
import { findChromium } from "./web/scripts/browsers.js";
import { freePort } from "./web/scripts/server.js";

// Workers load this file again, and inherit the port through the environment.
process.env.PLANGROUND_TEST_PORT ??= String(await freePort());
const port = process.env.PLANGROUND_TEST_PORT;
// Every test runs below a sub-path, as on GitHub Pages. Navigate with relative addresses: `page.goto("./")`.
const base = "/some/sub-path/";
const baseURL = `http://127.0.0.1:${port}${base}`;

export default defineConfig({
  testDir: "tests/browser",
  testMatch: "**/*.spec.{js,ts}",
  workers: 1,
  forbidOnly: Boolean(process.env.CI),
  timeout: 120_000,
  expect: { timeout: 20_000 },
  reporter: "list",
  use: {
    baseURL,
    viewport: { width: 1440, height: 900 },
    screenshot: "only-on-failure",
    launchOptions: { executablePath: findChromium(), args: ["--disable-gpu", "--disable-quic"] },
  },
  webServer: { command: `node web/scripts/start.js --no-build --port ${port} --base ${base}`, url: baseURL },
});
