import { Page } from "../../ui/Page.tsx";
import { t as lifting } from "../strings.ts";
import { useUnit } from "../units.ts";
import { UnitSwitch } from "../UnitSwitch.tsx";
import { OneRepMax } from "./OneRepMax.tsx";
import { t } from "./strings.ts";
import { Wilks } from "./Wilks.tsx";

export function CalculatorsPage() {
  const unit = useUnit();
  return (
    <Page title={lifting.sections.calculators} intro={t.intro} actions={<UnitSwitch />}>
      {/* Another unit starts afresh, or a result would no longer match its form. */}
      <div key={unit} className="stack">
        <OneRepMax unit={unit} />
        <Wilks unit={unit} />
      </div>
    </Page>
  );
}
