// Words that several lifting pages use. Each folder has its own too.

import { localize } from "../i18n/language.ts";

export const t = localize({
  en: {
    pages: "Lifting pages",
    sections: {
      board: "Leaderboard",
      lifts: "My lifts",
      calculators: "Calculators",
      barPaths: "Bar path",
    },
    unit: "Unit",
    units: { KILOGRAMS: "kg", POUNDS: "lb" },
    inUnit: (label: string, unit: string) => `${label} (${unit})`,
    measures: {
      SQUAT: "Squat",
      BENCH_PRESS: "Bench press",
      DEADLIFT: "Deadlift",
      TOTAL: "Total",
      WILKS: "Wilks",
    },
    weight: "Weight",
    bodyweight: "Bodyweight",
    category: "Category",
    choose: "Choose…",
    sexes: { FEMALE: "Women", MALE: "Men" },
  },
  "zh-Hans": {
    pages: "力量举栏目",
    sections: {
      board: "排行榜",
      lifts: "我的成绩",
      calculators: "计算器",
      barPaths: "杠铃轨迹",
    },
    unit: "单位",
    units: { KILOGRAMS: "公斤", POUNDS: "磅" },
    inUnit: (label, unit) => `${label}（${unit}）`,
    measures: {
      SQUAT: "深蹲",
      BENCH_PRESS: "卧推",
      DEADLIFT: "硬拉",
      TOTAL: "总成绩",
      WILKS: "Wilks",
    },
    weight: "重量",
    bodyweight: "体重",
    category: "组别",
    choose: "请选择",
    sexes: { FEMALE: "女子", MALE: "男子" },
  },
});
