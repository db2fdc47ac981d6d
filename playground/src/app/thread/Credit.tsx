// Who wrote a post, and for an imported one the credit that its licence asks for.

import { UserLink } from "../ui/UserLink.tsx";
import { t } from "./strings.ts";
import type { SourceFragment } from "./thread.generated.ts";
import type { Post } from "./types.ts";

export function Author({ post, avatarSize }: { post: Post; avatarSize: number }) {
  if (!post.author && post.credit?.authorName) return <bdi>{post.credit.authorName}</bdi>;
  return <UserLink user={post.author} avatarSize={avatarSize} />;
}

export function Credit({ credit, isBrief }: { credit: SourceFragment; isBrief?: boolean }) {
  const { authorName, authorUrl, sourceUrl, license } = credit;
  const version = /^CC BY-SA ([\d.]+)$/.exec(license ?? "")?.[1];
  const licenseUrl = version && `https://creativecommons.org/licenses/by-sa/${version}/`;
  const site = sourceUrl?.split("/")[2];
  const linkText = site && !isBrief ? t.importedFrom(site) : t.source;
  return (
    <p className="credit">
      <Part url={sourceUrl} text={sourceUrl ? linkText : t.imported} />
      {(authorName ?? authorUrl) && <Part url={authorUrl} text={authorName ?? t.originalAuthor} />}
      {license && <Part url={licenseUrl} text={license} />}
    </p>
  );
}

function Part({ url, text }: { url?: string | null; text: string }) {
  return <bdi>{url ? <a href={url}>{text}</a> : text}</bdi>;
}
