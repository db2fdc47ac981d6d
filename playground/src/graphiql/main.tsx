import { StorageAPI } from "@graphiql/toolkit";
import { GraphiQL } from "graphiql";
import { createRoot } from "react-dom/client";

import { exampleTabs } from "./examples.ts";
import { LivePanel } from "./LivePanel.tsx";
import { MemoryPanel } from "./MemoryPanel.tsx";
import { transport } from "./transport.ts";

import "graphiql/setup-workers/vite";
import "graphiql/style.css";
import "./style.css";

const root = document.getElementById("root");
if (!root) throw new Error("playground.html has no #root");

// GraphiQL stores its tabs before its open query. After a reload in between, it adds an empty tab.
const storage = new StorageAPI();
if (!storage.get("tabState")) storage.set("query", exampleTabs[0]?.query ?? "");

createRoot(root).render(
  <GraphiQL transport={transport} brand="wenda" defaultTabs={exampleTabs} defaultQuery="">
    <GraphiQL.Footer>
      <LivePanel />
      <MemoryPanel />
    </GraphiQL.Footer>
  </GraphiQL>,
);
