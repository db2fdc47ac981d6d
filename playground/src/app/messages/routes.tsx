import { MessagesSquare, SquarePen } from "lucide-react";
import { useState } from "react";
import { Outlet, Route, Routes } from "react-router";

import { RequireViewer } from "../session/RequireViewer.tsx";
import { NotFound, Page } from "../ui/Page.tsx";
import { Empty } from "../ui/QueryState.tsx";
import { ConversationList } from "./ConversationList.tsx";
import { ConversationByName, ConversationPane } from "./ConversationPane.tsx";
import { NewMessageDialog } from "./NewMessageDialog.tsx";
import { t } from "./strings.ts";

import "./messages.css";

export function MessageRoutes() {
  return (
    <RequireViewer>
      <Routes>
        <Route element={<Mailbox />}>
          <Route index element={<Empty icon={MessagesSquare} title={t.choose} />} />
          <Route path="with/:userId" element={<ConversationPane />} />
          <Route path=":username" element={<ConversationByName />} />
        </Route>
        <Route path="*" element={<NotFound />} />
      </Routes>
    </RequireViewer>
  );
}

function Mailbox() {
  const [isChoosing, setIsChoosing] = useState(false);
  const newMessage = (
    <button className="button" onClick={() => setIsChoosing(true)}>
      <SquarePen /> {t.newMessage}
    </button>
  );
  return (
    <Page title={t.title} width="wide" actions={newMessage}>
      <div className="mailbox">
        <nav aria-label={t.conversations}>
          <ConversationList />
        </nav>
        <Outlet />
      </div>
      {isChoosing && <NewMessageDialog onClose={() => setIsChoosing(false)} />}
    </Page>
  );
}
