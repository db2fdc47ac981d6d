// Kilograms or pounds, remembered on this device.

import { makeVar } from "@apollo/client";
import { useReactiveVar } from "@apollo/client/react";

import type { WeightUnit } from "../api/schema.generated.ts";
import { formatNumber } from "../i18n/format.ts";
import { deviceStorage } from "../storage.ts";
import { t } from "./strings.ts";

export const UNITS = ["KILOGRAMS", "POUNDS"] as const satisfies WeightUnit[];
export const KILOGRAMS_IN = { KILOGRAMS: 1, POUNDS: 0.45359237 };

const unitVar = makeVar(UNITS.find((unit) => unit === deviceStorage.get("unit")) ?? UNITS[0]);

export const useUnit = () => useReactiveVar(unitVar);

export function chooseUnit(unit: WeightUnit) {
  deviceStorage.set("unit", unit);
  unitVar(unit);
}

/** To two decimals. */
export const convertWeight = (weight: number, from: WeightUnit, to: WeightUnit) =>
  Math.round((100 * weight * KILOGRAMS_IN[from]) / KILOGRAMS_IN[to]) / 100;

export const formatWeight = (weight: number, unit: WeightUnit, decimals?: number) =>
  `${formatNumber(weight, decimals)}\u00a0${t.units[unit]}`;
