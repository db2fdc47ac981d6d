import { localize } from "../i18n/language.ts";

export const t = localize({
  en: {
    history: "History",
    firstVersion: "As first written",
    version: (number: number) => `Version ${number}`,
    tags: "Tags:",
    hideVersion: "Hide this version",
    showVersion: "Show this version again",
    hideVersionEffect:
      "Only its author and the staff can read it then. Its author sees the reason, but not your name.",
    versionIsHidden: "A moderator hid this version.",
    outOfSight: "A post that is out of sight",
    states: {
      HELD: "This waits for a moderator. Others will see it once it is approved.",
      HIDDEN: "A moderator hid this.",
      DELETED: "Its author deleted this.",
      UNDER_REMOVED: "The post that this stands under is out of sight.",
    },
    reason: (reason: string) => `Reason: ${reason}`,
    approve: "Approve",
    restore: "Restore",
  },
  "zh-Hans": {
    history: "编辑历史",
    firstVersion: "最初版本",
    version: (number) => `第 ${number} 版`,
    tags: "标签：",
    hideVersion: "隐藏此版本",
    showVersion: "恢复此版本",
    hideVersionEffect: "此后只有作者和版主能看到此版本。作者能看到原因，但看不到你的名字。",
    versionIsHidden: "此版本已被版主隐藏。",
    outOfSight: "未公开的内容",
    states: {
      HELD: "此内容正在等待版主审核，通过后其他人才能看到。",
      HIDDEN: "此内容已被版主隐藏。",
      DELETED: "此内容已被作者删除。",
      UNDER_REMOVED: "此内容所属的问题或回答已不可见。",
    },
    reason: (reason) => `原因：${reason}`,
    approve: "通过",
    restore: "恢复",
  },
});
