import { Route, Routes } from "react-router";

import { RequireViewer } from "../session/RequireViewer.tsx";
import { onDemand } from "../ui/onDemand.tsx";
import { NotFound } from "../ui/Page.tsx";
import { AuditLogPage } from "./log/AuditLog.tsx";
import { MemberPage } from "./members/MemberPage.tsx";
import { MembersPage } from "./members/MembersPage.tsx";
import { ImagesPage } from "./posts/ImagesPage.tsx";
import { PostsPage } from "./posts/PostsPage.tsx";
import { QueuePage } from "./queue/QueuePage.tsx";
import { AnnouncePage } from "./site/AnnouncePage.tsx";
import { SettingsPage } from "./site/SettingsPage.tsx";
import { StaffLayout } from "./StaffLayout.tsx";
import { DeliveriesPage } from "./webhooks/DeliveriesPage.tsx";
import { WebhooksPage } from "./webhooks/WebhooksPage.tsx";
import { WordsPage } from "./words/WordsPage.tsx";

import "./staff.css";

// Only this page needs the chart library.
const StatisticsPage = onDemand(
  async () => (await import("./statistics/StatisticsPage.tsx")).StatisticsPage,
);

export function StaffRoutes() {
  return (
    <RequireViewer role="MODERATOR">
      <Routes>
        <Route element={<StaffLayout />}>
          <Route index element={<QueuePage />} />
          <Route path="members" element={<MembersPage />} />
          <Route path="members/:username" element={<MemberPage />} />
          <Route path="images" element={<ImagesPage />} />
          <Route path="log" element={<AuditLogPage />} />
          <Route element={<RequireViewer role="ADMINISTRATOR" />}>
            <Route path="posts" element={<PostsPage />} />
            <Route path="words" element={<WordsPage />} />
            <Route path="announce" element={<AnnouncePage />} />
            <Route path="statistics" element={<StatisticsPage />} />
            <Route path="webhooks" element={<WebhooksPage />} />
            <Route path="webhooks/:id" element={<DeliveriesPage />} />
            <Route path="settings" element={<SettingsPage />} />
          </Route>
          <Route path="*" element={<NotFound />} />
        </Route>
      </Routes>
    </RequireViewer>
  );
}
