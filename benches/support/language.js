// Seeded chance, and made-up English and Chinese whose words are as unevenly used as real ones.

import { seededRandom } from "../../tests/clients/support/random.js";

export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

export const COMMON = "the to a i is of and in it that for you this with have on be not but can".split(" ");
const syllable = (n) => "bcdfghklmnprtvwz"[n % 16] + "aiou"[(n >> 4) % 4];
export const spell = (n) => syllable(n) + (n < 64 ? "" : spell(n >> 6));
/** The most used first. */
export const ENGLISH = times(60_000, (rank) => COMMON[rank] ?? `${spell(rank)}n`);

export function seededChance(seed) {
  const random = seededRandom(seed);
  return {
    random,
    between: (low, high) => low + Math.floor(random() * (high - low)),
    /** A rank from 0, drawn with a chance of about 1 / (rank + 1.5). */
    zipf: (size) => Math.floor((size + 1) ** random()) - 1,
  };
}

export function madeUpLanguage(seed) {
  const { random, between, zipf } = seededChance(seed);
  const character = () => String.fromCodePoint(0x4e00 + zipf(3500));
  const CHINESE = times(30_000, (rank) => times(rank < 20 ? 1 : between(2, 4), character).join(""));
  const english = (words) => times(words, () => ENGLISH[zipf(ENGLISH.length)]).join(" ");
  const chinese = (words) => times(words, () => CHINESE[zipf(CHINESE.length)] + (random() < 0.15 ? "，" : "")).join("");
  return { random, between, zipf, CHINESE, english, chinese };
}
