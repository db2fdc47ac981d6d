import { defineConfig } from "vite";

import { gzipInPlace } from "./build/gzip-in-place.ts";

const localServer = "http://127.0.0.1:8000";

export default defineConfig({
  base: "/playground/",
  plugins: [gzipInPlace()],
  css: {
    postcss: {
      plugins: [
        {
          // GraphiQL's inlined fonts would add some 270 kB.
          postcssPlugin: "drop-fonts",
          AtRule: { "font-face": (rule) => void rule.remove() },
        },
      ],
    },
  },
  build: {
    license: { fileName: "licenses.txt" },
    chunkSizeWarningLimit: 1500,
    rolldownOptions: {
      output: { codeSplitting: false },
      onLog(level, log, report) {
        // The libraries' "use client" means nothing without server rendering.
        if (log.code !== "MODULE_LEVEL_DIRECTIVE") report(level, log);
      },
    },
  },
  server: { proxy: { "/graphql": { target: localServer, ws: true } } },
});
