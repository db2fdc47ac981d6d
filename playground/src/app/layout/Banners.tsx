import { useReactiveVar } from "@apollo/client/react";
import { WifiOff } from "lucide-react";

import { ActivationBanner } from "../account/ActivationBanner.tsx";
import { isOfflineVar } from "../api/socket.ts";
import { formatDateTime } from "../i18n/format.ts";
import { useViewer } from "../session/session.ts";
import { t } from "./strings.ts";

/** Whatever keeps the reader from taking part just now. */
export function Banners() {
  const isOffline = useReactiveVar(isOfflineVar);
  const viewer = useViewer();
  const suspension = viewer?.user.suspension;
  return (
    <>
      <div role="status">
        {isOffline && (
          <p className="offline">
            <WifiOff /> {t.offline}
          </p>
        )}
      </div>
      {viewer?.isActive === false && <ActivationBanner />}
      {suspension?.until && (
        <p className="notice danger banner">
          {t.suspended(formatDateTime(suspension.until), suspension.reason)}
        </p>
      )}
    </>
  );
}
