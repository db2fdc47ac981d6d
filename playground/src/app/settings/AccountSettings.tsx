import { useQuery } from "@apollo/client/react";

import { Page } from "../ui/Page.tsx";
import { QueryState } from "../ui/QueryState.tsx";
import { AccountSettingsDocument } from "./credentials.generated.ts";
import { EmailSetting } from "./EmailSetting.tsx";
import { PasswordSetting } from "./PasswordSetting.tsx";
import { SecondFactorSetting } from "./SecondFactorSetting.tsx";
import { t } from "./strings.ts";
import { PhoneSetting, ProviderSetting } from "./WaysIn.tsx";

export function AccountSettings() {
  const query = useQuery(AccountSettingsDocument);
  return (
    <Page title={t.account} intro={t.accountIntro}>
      <QueryState query={query}>
        {({ viewer, signInOptions: { sendsMail, hasPhone, oidcName } }) =>
          viewer?.account && (
            <ul className="list">
              <EmailSetting email={viewer.email} sendsMail={sendsMail} {...viewer.account} />
              <PasswordSetting {...viewer.account} />
              <PhoneSetting
                phone={viewer.account.phone}
                removedEnding={viewer.account.removedPhoneEnding}
                isOffered={hasPhone}
              />
              <ProviderSetting
                isLinked={viewer.account.hasOidc}
                isRemoved={viewer.account.hasRemovedOidc}
                provider={oidcName}
              />
              <SecondFactorSetting {...viewer.account} />
            </ul>
          )
        }
      </QueryState>
    </Page>
  );
}
