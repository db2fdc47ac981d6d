import { Upload } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { useNavigate } from "react-router";

import { paths } from "../../paths.ts";
import { Field, Form, Submit, type FormValues } from "../../ui/Form.tsx";
import { t as common } from "../../ui/strings.ts";
import { t } from "./strings.ts";
import { uploadVideo } from "./uploadVideo.ts";

export function UploadForm() {
  const navigate = useNavigate();
  const [sent, setSent] = useState<number>();
  const upload = useRef<AbortController>(null);
  const cancel = () => upload.current?.abort();

  // Or its end would pull the member away from whatever page they had gone to.
  useEffect(() => cancel, []);

  async function submit({ form }: FormValues) {
    const file = new FormData(form).get("file") as File;
    upload.current = new AbortController();
    setSent(0);
    try {
      const id = await uploadVideo(file, { signal: upload.current.signal, onProgress: setSent });
      if (id) await navigate(paths.barPath(id));
    } finally {
      setSent(undefined);
    }
  }

  return (
    <Form className="form card" onSubmit={submit}>
      <Field
        name="file"
        label={t.video}
        hint={t.videoHint}
        type="file"
        accept="video/*,.mkv"
        required
      />
      {sent !== undefined && (
        <label className="muted small">
          {sent < 1 ? t.uploading(Math.floor(sent * 100)) : t.reading}
          <progress value={sent < 1 ? sent : undefined} />
        </label>
      )}
      <div className="row end">
        {sent !== undefined && (
          <button type="button" className="button" onClick={cancel}>
            {common.cancel}
          </button>
        )}
        <Submit>
          <Upload /> {t.upload}
        </Submit>
      </div>
    </Form>
  );
}
