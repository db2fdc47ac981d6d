// The variables that documents may use. Where one has many values, each sample takes the next.

import { ENGLISH, madeUpLanguage, times } from "../../support/language.js";
import { globalId } from "../../support/sites.js";
import { authorName, tagName } from "../site/shape.js";

const MANY = 40;

const IDS = ["question", "author", "bigThread", "busyAnswer", "editedQuestion", "editedAnswer", "editedComment", "star", "friend", "reader", "barPath"];
export const typeOf = (name) => (IDS.includes(name) ? "ID!" : ({ questions: "[ID!]!", after: "String" }[name] ?? "String!"));

export function targetsOf(marks, seed) {
  const { english, CHINESE } = madeUpLanguage(seed);
  const questions = marks.questions.map((id) => globalId("Post", id));
  return {
    ...marks.edited,
    question: questions,
    questions: times(Math.floor(questions.length / 20), (index) => questions.slice(index * 20, index * 20 + 20)),
    bigThread: globalId("Post", marks.bigThread),
    busyAnswer: globalId("Post", marks.busyAnswer),
    reader: globalId("User", marks.reader),
    friend: globalId("User", marks.friend),
    star: globalId("User", marks.star),
    starName: authorName(0),
    author: times(MANY, (rank) => globalId("User", marks.star + rank + 1)),
    username: times(MANY, (rank) => authorName(rank + 1)),
    usernamePrefix: times(MANY, (rank) => authorName(rank).slice(0, 1 + (rank % 2))),
    bigTag: tagName(0),
    tag: times(MANY, (rank) => tagName(rank + 1)),
    tagPrefix: times(MANY, (rank) => tagName(rank).slice(0, 1 + (rank % 3))),
    commonWord: ENGLISH.slice(0, MANY),
    rareWord: ENGLISH.slice(20_000, 20_000 + MANY),
    chineseWord: CHINESE.slice(20, 20 + MANY),
    phrase: times(MANY, () => `"${english(2)}"`),
    sentence: times(MANY, () => english(7)),
    prose: times(MANY, () => `${english(40)}\n\n- *${english(5)}*\n- \`${english(2)}\``),
  };
}

export function variablesFor(document, targets, sample) {
  const pick = (values) => (Array.isArray(values) ? values[sample % values.length] : values);
  return Object.fromEntries([...document.matchAll(/\$(\w+)/g)].map(([, name]) => [name, pick(targets[name])]));
}
