import { createBrowserRouter, type RouteObject } from "react-router";

import { basePath } from "../basePath.ts";
import { HomePage } from "./home/HomePage.tsx";
import { Crash } from "./layout/Crash.tsx";
import { Layout } from "./layout/Layout.tsx";
import { isLiftingOn } from "./lifting/isOn.ts";
import { QuestionPage } from "./thread/QuestionPage.tsx";
import { NotFound } from "./ui/Page.tsx";
import { Loading } from "./ui/QueryState.tsx";

const lifting = {
  path: "lifting/*",
  lazy: async () => ({ Component: (await import("./lifting/routes.tsx")).LiftingRoutes }),
};

const routes: RouteObject[] = [
  {
    Component: Layout,
    HydrateFallback: Loading,
    ErrorBoundary: Crash,
    children: [
      { index: true, Component: HomePage },
      { path: "questions/:id", Component: QuestionPage },
      {
        path: "ask",
        lazy: async () => ({ Component: (await import("./editor/AskPage.tsx")).AskPage }),
      },
      {
        path: "posts/:id",
        lazy: async () => ({ Component: (await import("./posts/PostPage.tsx")).PostPage }),
      },
      {
        path: "posts/:id/history",
        lazy: async () => ({ Component: (await import("./posts/HistoryPage.tsx")).HistoryPage }),
      },
      {
        path: "search",
        lazy: async () => ({ Component: (await import("./search/SearchPage.tsx")).SearchPage }),
      },
      {
        path: "tags",
        lazy: async () => ({ Component: (await import("./tags/TagsPage.tsx")).TagsPage }),
      },
      {
        path: "tags/:name",
        lazy: async () => ({ Component: (await import("./tags/TagPage.tsx")).TagPage }),
      },
      {
        path: "account/*",
        lazy: async () => ({ Component: (await import("./account/routes.tsx")).AccountRoutes }),
      },
      {
        path: "settings/*",
        lazy: async () => ({ Component: (await import("./settings/routes.tsx")).SettingsRoutes }),
      },
      {
        path: "users/:username",
        lazy: async () => ({ Component: (await import("./profile/ProfilePage.tsx")).ProfilePage }),
      },
      {
        path: "members/:id",
        lazy: async () => ({ Component: (await import("./profile/MemberPage.tsx")).MemberPage }),
      },
      {
        path: "leaderboard",
        lazy: async () => ({
          Component: (await import("./leaderboard/LeaderboardPage.tsx")).LeaderboardPage,
        }),
      },
      {
        path: "messages/*",
        lazy: async () => ({ Component: (await import("./messages/routes.tsx")).MessageRoutes }),
      },
      {
        path: "notifications",
        lazy: async () => ({
          Component: (await import("./notifications/NotificationsPage.tsx")).NotificationsPage,
        }),
      },
      {
        path: "staff/*",
        lazy: async () => ({ Component: (await import("./staff/routes.tsx")).StaffRoutes }),
      },
      ...(isLiftingOn ? [lifting] : []),
      { path: "*", Component: NotFound },
    ],
  },
];

export const router = createBrowserRouter(routes, { basename: basePath || "/" });
