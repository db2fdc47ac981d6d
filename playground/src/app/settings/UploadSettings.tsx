import { useMutation, useQuery } from "@apollo/client/react";
import { Images, Trash2 } from "lucide-react";
import { useState } from "react";

import { accepted } from "../api/errors.ts";
import { useListQuery } from "../api/useListQuery.ts";
import { formatDate, formatDateTime, formatNumber } from "../i18n/format.ts";
import { FormDialog } from "../ui/Dialog.tsx";
import { Page } from "../ui/Page.tsx";
import { PagedList } from "../ui/PagedList.tsx";
import { Empty } from "../ui/QueryState.tsx";
import { t as common } from "../ui/strings.ts";
import {
  DeleteUploadDocument,
  OwnUploadsDocument,
  UploadQuotaDocument,
  type OwnUploadsQuery,
} from "./data.generated.ts";
import { t } from "./strings.ts";

type Upload = NonNullable<OwnUploadsQuery["viewer"]>["uploads"]["edges"][number]["node"];

function formatBytes(bytes: number) {
  const kib = bytes / 1024;
  if (kib < 1024) return `${formatNumber(Math.ceil(kib))} KiB`;
  return `${formatNumber(Math.round(kib / 102.4) / 10)} MiB`;
}

export function UploadSettings() {
  const quota = useQuery(UploadQuotaDocument).data?.viewer?.uploadQuota;
  return (
    <Page title={t.uploads} intro={t.uploadsIntro}>
      {quota && (
        <label className="small muted">
          {t.quota(formatBytes(quota.usedBytes), formatBytes(quota.limitBytes))}
          <progress value={quota.usedBytes} max={quota.limitBytes} />
        </label>
      )}
      <PagedList
        query={useListQuery(OwnUploadsDocument, {})}
        pick={({ viewer }) => viewer?.uploads}
        empty={<Empty icon={Images} title={t.noUploads} />}
      >
        {(edges) => (
          <ul className="uploads">
            {edges.map(({ node }) => (
              <UploadCard key={node.id} upload={node} />
            ))}
          </ul>
        )}
      </PagedList>
    </Page>
  );
}

function UploadCard({ upload }: { upload: Upload }) {
  const [isDeleting, setIsDeleting] = useState(false);
  const [deleteUpload] = useMutation(DeleteUploadDocument, {
    variables: { input: { url: upload.url } },
    update(cache, { data }) {
      if (data?.deleteUpload.uploadId) cache.evict({ id: cache.identify(upload) });
    },
    refetchQueries: [UploadQuotaDocument],
  });
  return (
    <li className="card">
      <a href={upload.url} target="_blank" rel="noreferrer">
        <img
          src={upload.squareUrl}
          alt={t.uploadedOn(formatDateTime(upload.createdAt))}
          loading="lazy"
        />
      </a>
      <div className="row spread">
        <p className="small muted">
          {formatDate(upload.createdAt)}
          <br />
          {formatBytes(upload.bytes)}
        </p>
        <button
          className="icon-button"
          aria-label={t.deleteUpload}
          onClick={() => setIsDeleting(true)}
        >
          <Trash2 />
        </button>
      </div>
      {isDeleting && (
        <FormDialog
          title={t.deleteUpload}
          submitLabel={common.delete}
          isDangerous
          onSubmit={async () => accepted((await deleteUpload()).data?.deleteUpload)}
          onClose={() => setIsDeleting(false)}
        >
          <p>{t.deleteUploadWarning}</p>
        </FormDialog>
      )}
    </li>
  );
}
