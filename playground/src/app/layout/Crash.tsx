import { TriangleAlert } from "lucide-react";

import { Empty } from "../ui/QueryState.tsx";
import { t } from "./strings.ts";

/** Stands in for whatever threw an error while it was being drawn. */
export function Crash() {
  return (
    <div role="alert">
      <Empty icon={TriangleAlert} title={t.crashed}>
        <button className="button" onClick={() => location.reload()}>
          {t.reload}
        </button>
      </Empty>
    </div>
  );
}
