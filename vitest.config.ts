import { defineConfig } from "vitest/config";

export default defineConfig({
  oxc: { jsx: { runtime: "automatic", importSource: "preact" } },
  test: {
    include: ["{web,tests,tools}/**/*.test.{js,ts,tsx}"],
    // Speed is the benchmark's business; this limit only ends a hang.
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
