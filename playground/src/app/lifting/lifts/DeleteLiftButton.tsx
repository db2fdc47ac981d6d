import { useMutation } from "@apollo/client/react";
import { Trash2 } from "lucide-react";
import { useState } from "react";

import { accepted } from "../../api/errors.ts";
import { FormDialog } from "../../ui/Dialog.tsx";
import { t as common } from "../../ui/strings.ts";
import { forgetBoards } from "../board/forgetBoards.ts";
import { useUnit } from "../units.ts";
import { describeLift } from "./describeLift.ts";
import { DeleteLiftDocument, type LiftFragment } from "./lifts.generated.ts";
import { t } from "./strings.ts";

export function DeleteLiftButton({ lift }: { lift: LiftFragment }) {
  const [deleteLift, { client }] = useMutation(DeleteLiftDocument, { update: forgetBoards });
  const [isAsking, setIsAsking] = useState(false);
  const name = describeLift(lift, useUnit());

  async function remove() {
    accepted((await deleteLift({ variables: { liftId: lift.id } })).data?.deleteLift);
    client.cache.evict({ id: client.cache.identify(lift) });
  }

  return (
    <>
      <button className="icon-button" aria-label={t.delete(name)} onClick={() => setIsAsking(true)}>
        <Trash2 />
      </button>
      {isAsking && (
        <FormDialog
          title={t.deleteTitle}
          submitLabel={common.delete}
          isDangerous
          onSubmit={remove}
          onClose={() => setIsAsking(false)}
        >
          <p>{t.deleteEffect(name)}</p>
        </FormDialog>
      )}
    </>
  );
}
