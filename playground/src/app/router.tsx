import type { ComponentType } from "react";
import { createBrowserRouter, type RouteObject } from "react-router";

import { basePath } from "../basePath.ts";
import { keyEveryHistoryEntry } from "./historyEntries.ts";
import { HomePage } from "./home/HomePage.tsx";
import { Crash } from "./layout/Crash.tsx";
import { Layout } from "./layout/Layout.tsx";
import { isLiftingOn } from "./lifting/isOn.ts";
import { QuestionPage } from "./thread/QuestionPage.tsx";
import { loadComponent } from "./ui/onDemand.tsx";
import { NotFound } from "./ui/Page.tsx";
import { Loading } from "./ui/QueryState.tsx";

/** A page whose code is fetched when it is first opened. */
function page(path: string, load: () => Promise<ComponentType>): RouteObject {
  return { path, lazy: async () => ({ Component: await loadComponent(load) }) };
}

const lifting = page("lifting/*", async () => (await import("./lifting/routes.tsx")).LiftingRoutes);

const pages: RouteObject[] = [
  { index: true, Component: HomePage },
  { path: "questions/:id", Component: QuestionPage },
  page("ask", async () => (await import("./editor/AskPage.tsx")).AskPage),
  page("posts/:id", async () => (await import("./posts/PostPage.tsx")).PostPage),
  page("posts/:id/history", async () => (await import("./posts/HistoryPage.tsx")).HistoryPage),
  page("search", async () => (await import("./search/SearchPage.tsx")).SearchPage),
  page("tags", async () => (await import("./tags/TagsPage.tsx")).TagsPage),
  page("tags/:name", async () => (await import("./tags/TagPage.tsx")).TagPage),
  page("account/*", async () => (await import("./account/routes.tsx")).AccountRoutes),
  page("settings/*", async () => (await import("./settings/routes.tsx")).SettingsRoutes),
  page("users/:username", async () => (await import("./profile/ProfilePage.tsx")).ProfilePage),
  page("members/:id", async () => (await import("./profile/MemberPage.tsx")).MemberPage),
  page(
    "leaderboard",
    async () => (await import("./leaderboard/LeaderboardPage.tsx")).LeaderboardPage,
  ),
  page("messages/*", async () => (await import("./messages/routes.tsx")).MessageRoutes),
  page(
    "notifications",
    async () => (await import("./notifications/NotificationsPage.tsx")).NotificationsPage,
  ),
  page("staff/*", async () => (await import("./staff/routes.tsx")).StaffRoutes),
  ...(isLiftingOn ? [lifting] : []),
  { path: "*", Component: NotFound },
];

const routes: RouteObject[] = [
  {
    Component: Layout,
    HydrateFallback: Loading,
    ErrorBoundary: Crash,
    // A page that fails leaves the header, and so a way out.
    children: [{ ErrorBoundary: Crash, children: pages }],
  },
];

keyEveryHistoryEntry();

export const router = createBrowserRouter(routes, { basename: basePath || "/" });
