import { Link } from "react-router";

import { t } from "./strings.ts";
import { useConfirmationMail } from "./useConfirmationMail.ts";

/** For a member who cannot post until their address is confirmed. */
export function ActivationBanner() {
  const { status, address } = useConfirmationMail();
  const isRefused = status === "REFUSED";
  return (
    <p className={`notice banner ${isRefused ? "danger" : "warning"}`}>
      {isRefused ? t.mailStatus.REFUSED(address) : t.inactive}{" "}
      <Link to="/settings/account">{isRefused ? t.changeAddress : t.inactiveHelp}</Link>
    </p>
  );
}
