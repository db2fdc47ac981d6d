import type { WeightUnit } from "../../api/schema.generated.ts";
import { t } from "../strings.ts";
import { formatWeight } from "../units.ts";
import type { LiftFragment } from "./lifts.generated.ts";

/** "Squat 140 kg". */
export const describeLift = ({ kind, weight }: LiftFragment, unit: WeightUnit) =>
  `${t.measures[kind]} ${formatWeight(weight, unit)}`;
