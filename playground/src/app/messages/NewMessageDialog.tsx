import { skipToken, useQuery } from "@apollo/client/react";
import { useState } from "react";
import { Link } from "react-router";

import { paths } from "../paths.ts";
import { useSignedInViewer } from "../session/session.ts";
import { Dialog } from "../ui/Dialog.tsx";
import { Field } from "../ui/Form.tsx";
import { QueryState } from "../ui/QueryState.tsx";
import { useDebounced } from "../ui/useDebounced.ts";
import { Avatar } from "../ui/UserLink.tsx";
import { RecipientsDocument } from "./messages.generated.ts";
import { t } from "./strings.ts";

export function NewMessageDialog({ onClose }: { onClose: () => void }) {
  const viewer = useSignedInViewer();
  const [typed, setTyped] = useState("");
  const prefix = useDebounced(typed.trim());
  const query = useQuery(RecipientsDocument, prefix ? { variables: { prefix } } : skipToken);
  return (
    <Dialog title={t.newMessage} onClose={onClose}>
      <Field
        name="username"
        label={t.to}
        hint={t.toHint}
        autoComplete="off"
        maxLength={33}
        value={typed}
        onChange={(event) => setTyped(event.target.value)}
      />
      <div className="recipients" aria-live="polite">
        {prefix && (
          <QueryState query={query}>
            {({ usersByPrefix }) => {
              const users = usersByPrefix.filter(({ id }) => id !== viewer.user.id);
              if (users.length === 0) return <p className="muted">{t.noSuchMember}</p>;
              return users.map((user) => (
                <Link key={user.id} to={paths.conversation(user)} onClick={onClose}>
                  <Avatar user={user} size={28} />
                  <bdi>{user.displayName}</bdi>
                  <bdi className="muted small">@{user.username}</bdi>
                </Link>
              ));
            }}
          </QueryState>
        )}
      </div>
    </Dialog>
  );
}
