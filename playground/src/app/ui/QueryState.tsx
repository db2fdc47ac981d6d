import { CloudOff, Inbox, type LucideIcon } from "lucide-react";
import { useEffect, type ReactNode } from "react";

import { describeError, needsSignIn } from "../api/errors.ts";
import { reconnections } from "../api/socket.ts";
import { SignInLink } from "./SignInLink.tsx";
import { t } from "./strings.ts";

interface Props<Data> {
  query: { data: Data | undefined; error?: unknown; refetch: () => Promise<unknown> };
  children: (data: Data) => ReactNode;
}

/** Shows a query's data, or that it is loading, or why it failed. */
export function QueryState<Data>({ query, children }: Props<Data>) {
  if (query.data) return children(query.data);
  if (query.error) return <Failure error={query.error} refetch={query.refetch} />;
  return <Loading />;
}

export function Loading() {
  return (
    <div className="loading" role="status">
      <span className="visually-hidden">{t.loading}</span>
      <i />
      <i />
      <i />
    </div>
  );
}

interface FailureProps {
  error?: unknown;
  explanation?: string;
  refetch: () => Promise<unknown>;
}

/** Tries again by itself when the connection returns. */
export function Failure({ error, explanation = describeError(error), refetch }: FailureProps) {
  useEffect(() => {
    const subscription = reconnections.subscribe(() => void refetch());
    return () => subscription.unsubscribe();
  }, [refetch]);
  return (
    <div role="alert">
      <Empty icon={CloudOff} title={t.loadFailed}>
        <p>
          {explanation}
          {needsSignIn(error) && <SignInLink />}
        </p>
        <button className="button" onClick={() => void refetch()}>
          {t.tryAgain}
        </button>
      </Empty>
    </div>
  );
}

interface EmptyProps {
  icon?: LucideIcon;
  title: string;
  children?: ReactNode;
}

export function Empty({ icon: Icon = Inbox, title, children }: EmptyProps) {
  return (
    <div className="empty">
      <Icon />
      <p className="empty-title">{title}</p>
      {children}
    </div>
  );
}
