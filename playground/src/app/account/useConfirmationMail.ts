import { useQuery } from "@apollo/client/react";
import { useEffect } from "react";

import { ConfirmationMailDocument } from "./account.generated.ts";

const POLL_MILLISECONDS = 2000;

/** The viewer's latest confirmation mail, which is watched until the mail server has answered. */
export function useConfirmationMail() {
  const { data, startPolling, stopPolling } = useQuery(ConfirmationMailDocument);
  const status = data?.viewer?.account?.confirmationMail;
  useEffect(() => {
    if (status !== "QUEUED") return;
    startPolling(POLL_MILLISECONDS);
    return stopPolling;
  }, [status, startPolling, stopPolling]);
  return { status, address: data?.viewer?.account?.pendingEmail ?? data?.viewer?.email ?? "" };
}
