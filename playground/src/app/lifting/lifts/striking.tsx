// For moderators: striking a lift, and letting it stand again.

import { useMutation } from "@apollo/client/react";
import { useState } from "react";

import { accepted } from "../../api/errors.ts";
import type { StrikeLiftInput } from "../../api/schema.generated.ts";
import { ActionButton } from "../../ui/ActionButton.tsx";
import { ReasonDialog } from "../../ui/ReasonDialog.tsx";
import { toast } from "../../ui/toast.ts";
import { forgetBoards } from "../board/forgetBoards.ts";
import { useUnit } from "../units.ts";
import { describeLift } from "./describeLift.ts";
import { StrikeLiftDocument, type LiftFragment } from "./lifts.generated.ts";
import { t } from "./strings.ts";

function useStrike() {
  const [strikeLift] = useMutation(StrikeLiftDocument, { update: forgetBoards });
  return async (input: StrikeLiftInput) => {
    accepted((await strikeLift({ variables: { input } })).data?.strikeLift);
    toast(input.isStruck ? t.struck : t.restored);
  };
}

export function StrikeDialog({ lift, onClose }: { lift: LiftFragment; onClose: () => void }) {
  const strike = useStrike();
  return (
    <ReasonDialog
      title={t.strikeTitle}
      effect={t.strikeEffect(describeLift(lift, useUnit()))}
      submitLabel={t.strike}
      onSubmit={(reason) => strike({ liftId: lift.id, isStruck: true, reason })}
      onClose={onClose}
    />
  );
}

export function StrikeButton({ lift }: { lift: LiftFragment }) {
  const strike = useStrike();
  const [isAsking, setIsAsking] = useState(false);
  const isStruck = lift.strikeReason !== null;

  async function toggle() {
    if (isStruck) await strike({ liftId: lift.id, isStruck: false });
    else setIsAsking(true);
  }

  return (
    <>
      <ActionButton className="button small" action={toggle}>
        {isStruck ? t.restore : t.strike}
      </ActionButton>
      {isAsking && <StrikeDialog lift={lift} onClose={() => setIsAsking(false)} />}
    </>
  );
}
