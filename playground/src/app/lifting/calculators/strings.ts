import { localize } from "../../i18n/language.ts";

export const t = localize({
  en: {
    intro: "Nothing that you enter here is recorded.",
    oneRepMax: "One-rep max",
    oneRepMaxIntro: "The most that you could lift once, from a set that you took to its limit.",
    repetitions: "Repetitions",
    estimate: "Estimate",
    byFormula: (name: string) => `By ${name}'s formula`,
    loads: "The most that you could lift so many times",
    wilks: "Wilks score",
    wilksIntro: "Compares the totals of lifters of different bodyweights.",
    calculate: "Calculate",
    score: "Score",
  },
  "zh-Hans": {
    intro: "这里输入的数据不会计入成绩。",
    oneRepMax: "单次最大重量（1RM）",
    oneRepMaxIntro: "根据做到力竭的一组，估算你单次能举起的最大重量。",
    repetitions: "次数",
    estimate: "估算",
    byFormula: (name) => `${name} 公式`,
    loads: "不同次数对应的最大重量",
    wilks: "Wilks 得分",
    wilksIntro: "用于比较不同体重选手的总成绩。",
    calculate: "计算",
    score: "得分",
  },
});
