use async_graphql::{Context, Enum, ID, InputObject, Object, SimpleObject};
use features::{erasure, export, media};
use platform::error::Result;

use super::{UserError, settle};
use crate::context::Execution;
use crate::{CookieChange, id};

/// The upload to delete.
#[derive(InputObject)]
struct DeleteUploadInput {
    /// Any of its URLs, which is all that a moderator knows of it.
    url: String,
}

/// The result of deleting an upload.
#[derive(SimpleObject)]
struct DeleteUploadPayload {
    /// The id that its `Image` had. Null after an error.
    upload_id: Option<ID>,
    /// Empty on success.
    user_errors: Vec<UserError>,
}

/// The proof that the account is the viewer's.
#[derive(InputObject)]
struct ExportDataInput {
    /// The current password. An account with none must instead have signed in within 10 minutes.
    password: Option<String>,
}

/// The result of asking for an export.
#[derive(SimpleObject)]
struct ExportDataPayload {
    /// A ZIP archive. The link needs no sign-in, and works 3 times within 10 minutes. Null after an error.
    url: Option<String>,
    /// Empty on success.
    user_errors: Vec<UserError>,
}

/// What becomes of a deleted account's posts.
#[derive(Clone, Copy, PartialEq, Eq, Enum)]
enum PostsFate {
    /// They stay, with their images and with no author.
    Anonymize,
    /// They go, with their images. A question that others have answered leaves a tombstone.
    Purge,
}

/// The end of the viewer's account.
#[derive(InputObject)]
struct DeleteAccountInput {
    /// The current password. An account with none must instead have signed in within 10 minutes.
    password: Option<String>,
    /// What becomes of their posts.
    posts: PostsFate,
}

/// The result of deleting an account.
#[derive(SimpleObject)]
struct DeleteViewerPayload {
    /// Empty on success.
    user_errors: Vec<UserError>,
}

#[derive(Default)]
pub struct DataMutations;

#[Object]
impl DataMutations {
    /// Deletes an upload, even one that posts show. A moderator may delete anyone's.
    async fn delete_upload(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "Which one.")] input: DeleteUploadInput,
    ) -> Result<DeleteUploadPayload> {
        let (services, caller) = Execution::of(ctx).begin_write();
        let (upload, user_errors) =
            settle(media::removal::delete(services, &caller, &input.url).await)?;
        Ok(DeleteUploadPayload {
            upload_id: upload.map(|upload| id::encode(id::UPLOAD, &[upload.0]).into()),
            user_errors,
        })
    }

    /// Makes a link to all that the site holds of the viewer.
    async fn export_data(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "The password.")] input: ExportDataInput,
    ) -> Result<ExportDataPayload> {
        let (services, caller) = Execution::of(ctx).begin_write();
        let (token, user_errors) =
            settle(export::request(services, &caller, input.password).await)?;
        let url = token.map(|token| format!("{}/export?token={token}", services.site.public_url));
        Ok(ExportDataPayload { url, user_errors })
    }

    /// Deletes the viewer's account for good, with its address, phone, sign-ins and messages.
    async fn delete_account(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "The password and a choice.")] input: DeleteAccountInput,
    ) -> Result<DeleteViewerPayload> {
        let (services, caller) = Execution::of(ctx).begin_write();
        let outcome = erasure::delete_account(
            services,
            &caller,
            input.password,
            input.posts == PostsFate::Purge,
        );
        let (done, user_errors) = settle(outcome.await)?;
        if done.is_some() {
            Execution::of(ctx).switch_sign_in(None, CookieChange::Clear);
        }
        Ok(DeleteViewerPayload { user_errors })
    }
}
