import { Link } from "react-router";

import { t } from "../api/strings.ts";
import { paths } from "../paths.ts";
import { useReturnPath } from "../session/useSignIn.ts";

/** Follows "Sign in first", and leads back here. It reloads, as this page may think itself signed in. */
export function SignInLink() {
  return (
    <>
      {" "}
      <Link to={paths.signIn(useReturnPath())} reloadDocument>
        {t.signIn}
      </Link>
    </>
  );
}
