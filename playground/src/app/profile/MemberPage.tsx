import { useQuery } from "@apollo/client/react";
import { Navigate, useParams } from "react-router";

import { errorCode } from "../api/errors.ts";
import { paths } from "../paths.ts";
import { NotFound } from "../ui/Page.tsx";
import { QueryState } from "../ui/QueryState.tsx";
import { FindMemberDocument } from "./member.generated.ts";

/** Leads on to a member's profile, whatever their name is by now. Mentions link here. */
export function MemberPage() {
  const { id = "" } = useParams();
  const query = useQuery(FindMemberDocument, { variables: { id }, fetchPolicy: "network-only" });
  if (errorCode(query.error) === "BAD_USER_INPUT") return <NotFound />;
  return (
    <QueryState query={query}>
      {({ node }) =>
        node?.__typename === "User" ? (
          <Navigate to={paths.user(node.username)} replace />
        ) : (
          <NotFound />
        )
      }
    </QueryState>
  );
}
