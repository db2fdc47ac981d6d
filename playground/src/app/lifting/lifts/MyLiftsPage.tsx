import { useListQuery } from "../../api/useListQuery.ts";
import { useSignedInViewer } from "../../session/session.ts";
import { Page } from "../../ui/Page.tsx";
import { t as lifting } from "../strings.ts";
import { useUnit } from "../units.ts";
import { UnitSwitch } from "../UnitSwitch.tsx";
import { DeleteLiftButton } from "./DeleteLiftButton.tsx";
import { LiftList } from "./LiftList.tsx";
import { LiftsDocument } from "./lifts.generated.ts";
import { RecordForm } from "./RecordForm.tsx";
import { t } from "./strings.ts";

export function MyLiftsPage() {
  const userId = useSignedInViewer().user.id;
  const query = useListQuery(LiftsDocument, { userId, unit: useUnit() });
  const latest = (query.data ?? query.previousData)?.lifts.edges[0]?.node;
  return (
    <Page title={lifting.sections.lifts} intro={t.intro} actions={<UnitSwitch />}>
      <RecordForm lastSex={latest?.sex} />
      <LiftList query={query} action={(lift) => <DeleteLiftButton lift={lift} />} />
    </Page>
  );
}
