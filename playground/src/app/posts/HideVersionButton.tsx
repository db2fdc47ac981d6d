import { useMutation } from "@apollo/client/react";
import { useState } from "react";

import { accepted } from "../api/errors.ts";
import { ActionButton } from "../ui/ActionButton.tsx";
import { ReasonDialog } from "../ui/ReasonDialog.tsx";
import { HideRevisionDocument, type VersionFragment } from "./posts.generated.ts";
import { t } from "./strings.ts";

/** For moderators: hides an earlier version of a post, or shows it again. */
export function HideVersionButton({ version }: { version: VersionFragment }) {
  const [hideRevision] = useMutation(HideRevisionDocument);
  const [isAsking, setIsAsking] = useState(false);

  async function setHidden(isHidden: boolean, reason = "") {
    const input = { revisionId: version.id, isHidden, reason };
    accepted((await hideRevision({ variables: { input } })).data?.hideRevision);
  }

  async function toggle() {
    if (version.isHidden) await setHidden(false);
    else setIsAsking(true);
  }

  return (
    <>
      <ActionButton className="button small" action={toggle}>
        {version.isHidden ? t.showVersion : t.hideVersion}
      </ActionButton>
      {isAsking && (
        <ReasonDialog
          title={t.hideVersion}
          effect={t.hideVersionEffect}
          submitLabel={t.hideVersion}
          onSubmit={(reason) => setHidden(true, reason)}
          onClose={() => setIsAsking(false)}
        />
      )}
    </>
  );
}
