import { useMutation, useQuery } from "@apollo/client/react";
import { useRef, useState, type ChangeEvent } from "react";
import { Link } from "react-router";

import { UsernameField } from "../account/fields.tsx";
import { accepted } from "../api/errors.ts";
import { IMAGE_TYPES, uploadImage } from "../api/upload.ts";
import { paths } from "../paths.ts";
import { useSignedInViewer } from "../session/session.ts";
import { ActionButton } from "../ui/ActionButton.tsx";
import { Field, Form, Submit, TextArea } from "../ui/Form.tsx";
import { Page } from "../ui/Page.tsx";
import { QueryState } from "../ui/QueryState.tsx";
import { t as common } from "../ui/strings.ts";
import { toast, toastError } from "../ui/toast.ts";
import { Avatar } from "../ui/UserLink.tsx";
import {
  ProfileSettingsDocument,
  SetAvatarDocument,
  UpdateProfileDocument,
  type OwnProfileFragment,
} from "./profile.generated.ts";
import { t } from "./strings.ts";
import { useEdits } from "./useEdits.ts";

export function ProfileSettings() {
  const { user } = useSignedInViewer();
  const query = useQuery(ProfileSettingsDocument);
  const actions = (
    <Link className="button" to={paths.user(user.username)}>
      {t.viewProfile}
    </Link>
  );
  return (
    <Page title={t.profile} intro={t.profileIntro} actions={actions}>
      <AvatarPicker />
      <QueryState query={query}>
        {({ viewer }) => viewer && <ProfileForm user={viewer.user} />}
      </QueryState>
    </Page>
  );
}

function AvatarPicker() {
  const { user } = useSignedInViewer();
  const [setAvatar] = useMutation(SetAvatarDocument);
  const [isUploading, setIsUploading] = useState(false);
  const picker = useRef<HTMLInputElement>(null);

  async function choose(uploadId: string | null) {
    accepted((await setAvatar({ variables: { input: { uploadId } } })).data?.setAvatar);
    toast(t.avatarChanged);
  }

  function upload(file: File) {
    setIsUploading(true);
    uploadImage(file)
      .then(({ id }) => choose(id))
      .catch(toastError)
      .finally(() => setIsUploading(false));
  }

  return (
    <div className="card setting">
      <Avatar user={user} size={72} />
      <div className="row">
        <button
          className="button"
          aria-disabled={isUploading}
          onClick={() => isUploading || picker.current?.click()}
        >
          {isUploading ? t.uploading : t.choosePicture}
        </button>
        <ActionButton className="button quiet" action={() => choose(null)}>
          {t.usePattern}
        </ActionButton>
      </div>
      <input
        ref={picker}
        type="file"
        accept={IMAGE_TYPES}
        hidden
        onChange={({ target }) => {
          if (target.files?.[0]) upload(target.files[0]);
          // So that the same file can be tried again.
          target.value = "";
        }}
      />
    </div>
  );
}

type Profile = Pick<OwnProfileFragment, "username" | "displayName" | "bio">;

function ProfileForm({ user }: { user: Profile }) {
  const [updateProfile] = useMutation(UpdateProfileDocument);
  const { values, edit, save } = useEdits(user);

  async function send(input: Partial<Profile>) {
    accepted((await updateProfile({ variables: { input } })).data?.updateProfile);
    toast(t.profileSaved);
  }

  const control = (name: keyof Profile) => ({
    name,
    value: values[name],
    onChange: ({ target }: ChangeEvent<HTMLInputElement | HTMLTextAreaElement>) =>
      edit(name, target.value),
  });

  return (
    <Form className="card form" onSubmit={() => save(send)}>
      <Field {...control("displayName")} label={t.displayName} autoComplete="nickname" required />
      <UsernameField {...control("username")} hint={t.usernameHint} />
      <TextArea {...control("bio")} label={t.bio} hint={t.bioHint} rows={4} />
      <div className="row">
        <Submit>{common.save}</Submit>
      </div>
    </Form>
  );
}
