import { Check, Copy } from "lucide-react";
import { useState } from "react";

import { t } from "./strings.ts";

/** Without HTTPS there is no clipboard, so also show the text in a `.copyable`. */
export function CopyButton({ text, label = t.copy }: { text: string; label?: string }) {
  const [isCopied, setIsCopied] = useState(false);
  const copy = () => navigator.clipboard.writeText(text).then(() => setIsCopied(true));
  if (!isSecureContext) return null;
  return (
    <button type="button" className="button" onClick={() => void copy().catch(console.warn)}>
      {isCopied ? <Check /> : <Copy />} {isCopied ? t.copied : label}
    </button>
  );
}
