import { Download } from "lucide-react";

import { CopyButton } from "./CopyButton.tsx";
import { Dialog } from "./Dialog.tsx";
import { t } from "./strings.ts";

interface Props {
  title: string;
  intro: string;
  secret: string;
  /** Offers the secret as a file of this name. */
  fileName?: string;
  onClose: () => void;
}

/** Shows what the server will never show again, so only its own button closes it. */
export function SecretDialog({ title, intro, secret, fileName, onClose }: Props) {
  return (
    <Dialog title={title} isDismissible={false} onClose={onClose}>
      <div className="stack">
        <p>{intro}</p>
        <code className="copyable">{secret}</code>
        <div className="row end">
          <CopyButton text={secret} />
          {fileName && (
            <a
              className="button"
              href={`data:text/plain,${encodeURIComponent(`${secret}\n`)}`}
              download={fileName}
            >
              <Download /> {t.download}
            </a>
          )}
          <button className="button primary" onClick={onClose}>
            {t.done}
          </button>
        </div>
      </div>
    </Dialog>
  );
}
