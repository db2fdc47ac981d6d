// An entry's `details` are plain text, but for some acts the server writes them in a short form.

import { t as common } from "../../ui/strings.ts";
import { t as members } from "../members/strings.ts";
import { t as site } from "../site/strings.ts";
import { t as words } from "../words/strings.ts";
import type { AuditEntryFragment } from "./log.generated.ts";
import { t } from "./strings.ts";

/** The name of an enum's value, which the log spells `HackerNews` for `HACKER_NEWS`. */
const nameOf = (value: string, names: Record<string, string>) =>
  names[value.replace(/\B[A-Z]/g, "_$&").toUpperCase()] ?? value;

/** In the page's language. A form that is not known is shown as it is. */
export function describeDetails({ act, details }: AuditEntryFragment) {
  switch (act) {
    case "SET_ROLE":
      return nameOf(details, common.roles);
    case "SUSPEND":
      return details.replace(/^(\d+) h: /, (_, hours) => t.labelled(members.span(Number(hours))));
    case "CHANGE_WORDS":
      return details.replace(/^(\w+), (\d+): /, (_, rule: string, count) =>
        t.labelled(t.wordChange(nameOf(rule, { ...words.rules, REMOVE: t.remove }), Number(count))),
      );
    case "MARK_QUESTION":
      return details.replace(/\w[\w ]+/g, (mark) => t.marks[mark] ?? mark);
    case "CHANGE_SETTINGS":
      return describeSettings(details);
    case "STRIKE_LIFT":
    case "RESTORE_LIFT":
      return details.replace(/^\w+/, (kind) => nameOf(kind, t.lifts));
    default:
      return details;
  }
}

function describeSettings(json: string) {
  try {
    const saved = JSON.parse(json) as Record<string, string | number | boolean>;
    return [
      [site.name, saved.name],
      [site.description, saved.description],
      [site.hotFormula, nameOf(String(saved.hot_formula), site.formulas)],
      [site.gravity, saved.hot_formula === "HackerNews" ? saved.gravity : ""],
      [site.reviewsFirstPosts, saved.reviews_first_posts ? site.yes : site.no],
    ]
      .filter(([, value]) => value)
      .map(([label, value]) => t.labelled(String(label)) + String(value))
      .join("\n");
  } catch {
    return json;
  }
}
