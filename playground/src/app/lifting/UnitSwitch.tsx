import { t } from "./strings.ts";
import { chooseUnit, UNITS, useUnit } from "./units.ts";

export function UnitSwitch() {
  const chosen = useUnit();
  return (
    <div className="unit-switch" role="group" aria-label={t.unit}>
      {UNITS.map((unit) => (
        <button
          key={unit}
          className="button small"
          aria-pressed={unit === chosen}
          onClick={() => chooseUnit(unit)}
        >
          {t.units[unit]}
        </button>
      ))}
    </div>
  );
}
