import { useMutation } from "@apollo/client/react";
import { Trash2 } from "lucide-react";
import { useState } from "react";
import { useNavigate } from "react-router";

import { accepted } from "../../api/errors.ts";
import { FormDialog } from "../../ui/Dialog.tsx";
import { t as common } from "../../ui/strings.ts";
import { DeleteBarPathDocument, type BarPathFragment } from "./barPaths.generated.ts";
import { t } from "./strings.ts";

export function DeleteBarPathButton({ barPath }: { barPath: BarPathFragment }) {
  const [deleteBarPath, { client }] = useMutation(DeleteBarPathDocument);
  const [isAsking, setIsAsking] = useState(false);
  const navigate = useNavigate();

  async function remove() {
    accepted((await deleteBarPath({ variables: { barPathId: barPath.id } })).data?.deleteBarPath);
    client.cache.evict({ id: client.cache.identify(barPath) });
    await navigate("/lifting/bar-paths", { replace: true });
  }

  return (
    <>
      <button className="button" onClick={() => setIsAsking(true)}>
        <Trash2 /> {common.delete}
      </button>
      {isAsking && (
        <FormDialog
          title={t.deleteTitle}
          submitLabel={common.delete}
          isDangerous
          onSubmit={remove}
          onClose={() => setIsAsking(false)}
        >
          <p>{t.deleteEffect}</p>
        </FormDialog>
      )}
    </>
  );
}
