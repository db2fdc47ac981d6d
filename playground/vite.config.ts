import { defineConfig } from "vite";

import { gzipInPlace } from "./build/gzip-in-place.ts";

const localServer = "http://127.0.0.1:8000";

export default defineConfig({
  // Files find each other by relative addresses, so one build serves under any path.
  base: "./",
  plugins: [
    gzipInPlace(),
    {
      // The server adds this tag to the page, but `npm run dev` serves the page itself.
      name: "mark-lifting",
      apply: (_, { command }) => command === "serve" && process.env.WENDA_LIFTING === "on",
      transformIndexHtml: () => [{ tag: "meta", attrs: { name: "wenda-lifting", content: "on" } }],
    },
  ],
  css: {
    postcss: {
      plugins: [
        {
          // Other scripts use the system's fonts. Of GraphiQL's, only the file of its editor's icons stays.
          postcssPlugin: "keep-latin-fonts",
          Once(root) {
            root.walkAtRules("font-face", (rule) => {
              if (!/-latin-wght-|codicon\.ttf/.test(rule.toString())) rule.remove();
            });
          },
        },
      ],
    },
  },
  build: {
    // The first versions with popover and light-dark().
    target: ["chrome123", "firefox125", "safari17.5"],
    assetsInlineLimit: 0,
    license: { fileName: "licenses.txt" },
    chunkSizeWarningLimit: 2500,
    rolldownOptions: {
      input: ["index.html", "playground.html"],
      onLog(level, log, report) {
        // The libraries' "use client" means nothing without server rendering.
        if (log.code !== "MODULE_LEVEL_DIRECTIVE") report(level, log);
      },
    },
  },
  server: {
    proxy: {
      "/graphql": { target: localServer, ws: true },
      "/uploads": { target: localServer },
      "/lifting/videos": { target: localServer },
    },
  },
});
