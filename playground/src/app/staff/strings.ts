// Words that several staff pages use. Each folder has its own too.

import { localize } from "../i18n/language.ts";

export const t = localize({
  en: {
    staff: "Staff pages",
    sections: {
      queue: "Review queue",
      members: "Members",
      posts: "Posts",
      images: "Images",
      words: "Word list",
      log: "Audit log",
      statistics: "Statistics",
      announce: "Announce",
      webhooks: "Webhooks",
      settings: "Site settings",
    },
    search: "Search",
    all: "All",
    actions: "Actions",
    noMatch: "Nothing matches.",
  },
  "zh-Hans": {
    staff: "站务管理",
    sections: {
      queue: "审核队列",
      members: "成员",
      posts: "内容",
      images: "图片",
      words: "敏感词",
      log: "操作日志",
      statistics: "统计",
      announce: "发布公告",
      webhooks: "Webhook",
      settings: "站点设置",
    },
    search: "搜索",
    all: "全部",
    actions: "操作",
    noMatch: "没有符合条件的结果。",
  },
});
