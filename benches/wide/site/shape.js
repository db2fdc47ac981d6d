// How much of everything a site has.

import { ENGLISH, spell } from "../../support/language.js";

/** Enough for 1,000 pages of 20. */
const LONG_LIST = 21_000;
/** The outliers are alike from this size up. Below it they shrink, for quick trials. */
const FULL_SIZE = 10_000;

/** The first fans, whom cases may use up: by deleting their accounts, for instance. */
export const SPARES = 3500;
export const PASSWORD = "vivid otter plum canyon";
export const DAY = 24 * 3600 * 1000;

export const tagName = (rank) => ENGLISH[100 + rank];
export const authorName = (rank) => `${spell(rank)}${rank}`;

export function shapeOf(questions) {
  const outlier = (count) => Math.max(130, Math.round(count * Math.min(1, questions / FULL_SIZE)));
  return {
    questions,
    authors: Math.ceil(questions / 5),
    lifters: Math.ceil(questions / 10),
    tags: Math.ceil(5 * Math.sqrt(questions)),
    span: 5 * 365 * DAY,
    bigThread: { answers: outlier(2000), comments: outlier(500), followers: outlier(2000) },
    fans: outlier(100_000),
    inbox: outlier(50_000),
    longList: outlier(LONG_LIST),
    shortList: outlier(200),
    ownLifts: outlier(1900),
    followed: { members: outlier(2000), questions: outlier(1000), tags: outlier(200) },
    words: outlier(2000),
  };
}
