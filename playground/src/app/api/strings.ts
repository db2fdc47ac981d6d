import { counted, formatNumber } from "../i18n/format.ts";
import { localize } from "../i18n/language.ts";

export const t = localize({
  en: {
    unreachable: "The server cannot be reached. Check your connection, then try again.",
    unavailable: "The server cannot answer now. Try again shortly.",
    internal: "Something went wrong on the server. Try again.",
    signInFirst: "Sign in first.",
    signIn: "Sign in",
    imageTooLarge: (mebibytes: number) =>
      `The image is larger than ${mebibytes} MiB. Choose a smaller one.`,
    tooLargeForSite: "The image is too large for this site. Choose a smaller one.",
    tooLong: (most: number, excess: number) =>
      `This is ${counted(excess, "character")} over the limit of ${formatNumber(most)}.`,
    rateLimited: (seconds: number) =>
      `Too many tries. Wait ${seconds < 90 ? counted(seconds, "second") : counted(Math.ceil(seconds / 60), "minute")}.`,
  },
  "zh-Hans": {
    unreachable: "无法连接服务器，请检查网络后重试。",
    unavailable: "服务器暂时无法响应，请稍后再试。",
    internal: "服务器出错了，请重试。",
    signInFirst: "请先登录。",
    signIn: "去登录",
    imageTooLarge: (mebibytes) => `图片超过了 ${mebibytes} MiB，请换一张小一些的。`,
    tooLargeForSite: "图片超过了本站允许的大小，请换一张小一些的。",
    tooLong: (most, excess) =>
      `最多 ${formatNumber(most)} 个字符，已超出 ${formatNumber(excess)} 个。`,
    rateLimited: (seconds) =>
      `操作过于频繁，请 ${seconds < 90 ? `${seconds} 秒` : `${Math.ceil(seconds / 60)} 分钟`}后再试。`,
  },
});
