import { locale, localize } from "./language.ts";

// Intl says "now", and in Chinese a word that nobody uses for the past.
const t = localize({ en: { justNow: "just now" }, "zh-Hans": { justNow: "刚刚" } });

const plain = new Intl.NumberFormat(locale);
const compact = new Intl.NumberFormat(locale, { notation: "compact" });
const date = new Intl.DateTimeFormat(locale, { dateStyle: "medium" });
const time = new Intl.DateTimeFormat(locale, { timeStyle: "short" });
const dateTime = new Intl.DateTimeFormat(locale, { dateStyle: "medium", timeStyle: "short" });
const relative = new Intl.RelativeTimeFormat(locale, { numeric: "auto" });

/** With `decimals`, always that many, so that a column lines up. */
export function formatNumber(value: number, decimals?: number) {
  if (decimals === undefined) return plain.format(value);
  const digits = { minimumFractionDigits: decimals, maximumFractionDigits: decimals };
  return value.toLocaleString(locale, digits);
}

export const formatCompact = (value: number) => compact.format(value);
export const formatDate = (moment: string) => date.format(new Date(moment));
export const formatTime = (moment: string) => time.format(new Date(moment));
export const formatDateTime = (moment: string) => dateTime.format(new Date(moment));

/** "5 minutes ago", or the date of what is over a week away. */
export function formatRelative(moment: string, now: number) {
  const minutes = Math.trunc((Date.parse(moment) - now) / 60_000);
  const hours = Math.trunc(minutes / 60);
  const days = Math.trunc(hours / 24);
  if (Math.abs(days) > 7) return formatDate(moment);
  if (days) return relative.format(days, "day");
  if (hours) return relative.format(hours, "hour");
  return minutes ? relative.format(minutes, "minute") : t.justNow;
}

/** For English strings: "1 answer", "2 answers". */
export const counted = (count: number, one: string, many = `${one}s`) =>
  `${formatNumber(count)} ${Math.abs(count) === 1 ? one : many}`;
