import { counted } from "../../i18n/format.ts";
import { localize } from "../../i18n/language.ts";

export const t = localize({
  en: {
    intro: "What was reported or held, the longest waiting first.",
    empty: "Nothing is waiting for review.",
    more: (count: number) => `${counted(count, "more case")} will move up as these are settled.`,
    kinds: { POST: "Post", MESSAGE: "Private message", MEMBER: "Profile" },
    asReported: "As it was reported",
    asItIsNow: "As it is now",
    stillInHistory: "This version is still in the post's history.",
    ownCase: "This concerns you, so another moderator must settle it.",
    keep: "Keep",
    approve: "Approve",
    settled: "The case is settled.",
    remove: { POST: "Hide post", MESSAGE: "Delete message", MEMBER: "Clear profile" },
    removeEffect: {
      POST: "The post and all under it go out of sight. Its author sees the reason, but not your name.",
      MESSAGE:
        "The message is deleted for both sides, for good. Its sender sees the reason, but not your name.",
      MEMBER:
        "The member loses their display name, bio and picture. They see the reason, but not your name.",
    },
  },
  "zh-Hans": {
    intro: "被举报或待审核的内容，等待最久的排在最前。",
    empty: "没有待审核的内容。",
    more: (count) => `还有 ${count} 项在排队，处理后会依次显示。`,
    kinds: { POST: "内容", MESSAGE: "私信", MEMBER: "个人资料" },
    asReported: "举报时的内容",
    asItIsNow: "现在的内容",
    stillInHistory: "此版本仍保留在编辑历史中。",
    ownCase: "此事与你有关，须由其他版主处理。",
    keep: "保留",
    approve: "通过",
    settled: "已处理。",
    remove: { POST: "隐藏内容", MESSAGE: "删除私信", MEMBER: "清空资料" },
    removeEffect: {
      POST: "该内容及其下的回答和评论都将被隐藏。作者能看到原因，但看不到你的名字。",
      MESSAGE: "这条私信将从双方的记录中永久删除。发送者能看到原因，但看不到你的名字。",
      MEMBER: "该成员的昵称、简介和头像将被清空。对方能看到原因，但看不到你的名字。",
    },
  },
});
