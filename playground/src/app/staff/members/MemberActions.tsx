import type { TypedDocumentNode } from "@apollo/client";
import { useApolloClient } from "@apollo/client/react";
import { AtSign, Ban, Shield, ShieldX, Timer, Undo2 } from "lucide-react";
import { useState } from "react";

import { accepted } from "../../api/errors.ts";
import type { Role } from "../../api/schema.generated.ts";
import { hasRole, outranks, useViewer } from "../../session/session.ts";
import { FormDialog } from "../../ui/Dialog.tsx";
import { Choice, Select } from "../../ui/Form.tsx";
import { Menu } from "../../ui/Menu.tsx";
import { ReasonDialog } from "../../ui/ReasonDialog.tsx";
import { t as common } from "../../ui/strings.ts";
import { toast } from "../../ui/toast.ts";
import {
  BanUserDocument,
  ReinstateUserDocument,
  RemoveSpammerDocument,
  ResetUsernameDocument,
  SetRoleDocument,
  SuspendUserDocument,
  type StandingChangeFragment,
  type StandingFragment,
} from "./members.generated.ts";
import { t } from "./strings.ts";

const ICONS = {
  role: Shield,
  reinstate: Undo2,
  username: AtSign,
  suspend: Timer,
  ban: Ban,
  spammer: ShieldX,
};
type Act = keyof typeof ICONS;

const SUSPENSION_HOURS = [1, 24, 3 * 24, 7 * 24, 30 * 24, 365 * 24];

/** What the viewer may do to a member, as buttons or in a menu. */
export function MemberActions({ user, inMenu }: { user: StandingFragment; inMenu?: boolean }) {
  const viewer = useViewer();
  const [chosen, setChosen] = useState<Act>();
  const { suspension } = user;
  const maySanction = outranks(viewer, user);
  const isBanned = suspension?.until === null;
  const isOffered: Record<Act, boolean> = {
    role: hasRole(viewer, "ADMINISTRATOR"),
    reinstate: maySanction && suspension !== null,
    username: maySanction,
    suspend: maySanction && !isBanned,
    ban: maySanction && !isBanned,
    spammer: maySanction && !suspension?.isSpammer,
  };

  const acts = (Object.keys(ICONS) as Act[]).filter((act) => isOffered[act]);
  if (acts.length === 0) return null;
  const buttons = acts.map((act) => {
    const Icon = ICONS[act];
    return (
      <button key={act} className={inMenu ? undefined : "button"} onClick={() => setChosen(act)}>
        <Icon /> {t.acts[act]}
      </button>
    );
  });
  return (
    <>
      {inMenu ? <Menu label={t.actionsFor(user.displayName)}>{buttons}</Menu> : buttons}
      {chosen && <ActDialog act={chosen} user={user} onClose={() => setChosen(undefined)} />}
    </>
  );
}

function ActDialog(props: { act: Act; user: StandingFragment; onClose: () => void }) {
  const { act, user, onClose } = props;
  const client = useApolloClient();
  const userId = user.id;

  async function change<Input>(
    mutation: TypedDocumentNode<{ change: StandingChangeFragment }, { input: Input }>,
    input: NoInfer<Input>,
  ) {
    accepted((await client.mutate({ mutation, variables: { input } })).data?.change);
    toast(t.done[act](user.displayName));
  }

  const dialog = { title: t.titles[act](user.displayName), submitLabel: t.acts[act], onClose };
  switch (act) {
    case "username":
      return (
        <ReasonDialog
          {...dialog}
          effect={t.effects.username}
          onSubmit={(reason) => change(ResetUsernameDocument, { userId, reason })}
        />
      );
    case "suspend":
      return (
        <ReasonDialog
          {...dialog}
          effect={t.effects.suspend}
          onSubmit={(reason, { text }) =>
            change(SuspendUserDocument, { userId, reason, hours: Number(text("hours")) })
          }
        >
          <Select name="hours" label={t.duration} defaultValue={24}>
            {SUSPENSION_HOURS.map((hours) => (
              <option key={hours} value={hours}>
                {t.span(hours)}
              </option>
            ))}
          </Select>
        </ReasonDialog>
      );
    case "ban":
      return (
        <ReasonDialog
          {...dialog}
          effect={t.effects.ban}
          onSubmit={(reason) => change(BanUserDocument, { userId, reason })}
        />
      );
    case "spammer":
      return (
        <ReasonDialog
          {...dialog}
          effect={t.effects.spammer}
          defaultReason={t.spam}
          onSubmit={(reason) => change(RemoveSpammerDocument, { userId, reason })}
        />
      );
    case "reinstate":
      return (
        <FormDialog {...dialog} onSubmit={() => change(ReinstateUserDocument, { userId })}>
          <p>{t.effects.reinstate}</p>
        </FormDialog>
      );
    case "role":
      return (
        <FormDialog
          {...dialog}
          onSubmit={({ text }) => change(SetRoleDocument, { userId, role: text("role") as Role })}
        >
          <fieldset>
            <legend>{t.role}</legend>
            {(Object.keys(common.roles) as Role[]).map((role) => (
              <Choice
                key={role}
                type="radio"
                name="role"
                value={role}
                defaultChecked={role === user.role}
                label={
                  <>
                    {common.roles[role]}
                    <br />
                    <span className="muted small">{t.rights[role]}</span>
                  </>
                }
              />
            ))}
          </fieldset>
        </FormDialog>
      );
  }
}
