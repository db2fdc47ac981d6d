import { counted } from "../../i18n/format.ts";
import { localize } from "../../i18n/language.ts";

export const t = localize({
  en: {
    intro: "It applies to what is written from now on. Earlier posts stay as they are.",
    empty: "No word is listed yet.",
    search: "Part of a word",
    add: "Add words",
    addSubmit: "Add",
    added: (count: number) => `Listed ${counted(count, "word")}.`,
    words: "Words",
    wordsHint:
      "One on each line, or separated by commas. Case, accents and symbols between letters are ignored.",
    rule: "Rule",
    rules: { MASK: "Mask", HOLD: "Hold", REJECT: "Reject", ALLOW: "Allow" },
    effects: {
      MASK: "It is shown as ***.",
      HOLD: "The text waits for a moderator.",
      REJECT: "The text is refused.",
      ALLOW: "It shields the listed words inside it.",
    },
    ruleFor: (word: string) => `Rule for ${word}`,
    remove: (word: string) => `Remove ${word}`,
    removed: (word: string) => `“${word}” is off the list.`,
  },
  "zh-Hans": {
    intro: "只对此后发布的内容生效，已有内容不受影响。",
    empty: "还没有敏感词。",
    search: "词语的一部分",
    add: "添加敏感词",
    addSubmit: "添加",
    added: (count) => `已添加 ${count} 个词。`,
    words: "词语",
    wordsHint: "每行一个，或用逗号分隔。匹配时忽略大小写、全半角和夹在字间的符号。",
    rule: "处理方式",
    rules: { MASK: "替换", HOLD: "送审", REJECT: "拒绝", ALLOW: "放行" },
    effects: {
      MASK: "显示为 ***。",
      HOLD: "经版主审核后才发布。",
      REJECT: "不允许提交。",
      ALLOW: "即使其中含有敏感词也不处理。",
    },
    ruleFor: (word) => `“${word}”的处理方式`,
    remove: (word) => `移除“${word}”`,
    removed: (word) => `已移除“${word}”。`,
  },
});
