use std::sync::Arc;

use async_graphql::{Context, InputObject, Object, SimpleObject};
use features::moderation::site_settings::{self, SettingChanges};
use features::moderation::{announcements, word_list};
use platform::error::Result;

use super::{UserError, settle};
use crate::context::Execution;
use crate::staff::admin::{HotFormula, SiteSettings, Word, WordRule};
use crate::types::Announcement;

/// What is left out or null stays as it is.
#[derive(InputObject)]
struct UpdateSiteSettingsInput {
    /// Plain text, 1 to 64 characters.
    name: Option<String>,
    /// Plain text, up to 500 characters.
    description: Option<String>,
    /// A change ranks all questions again, in the background.
    hot_formula: Option<HotFormula>,
    /// From 0.5 to 5.
    gravity: Option<f64>,
    /// Whether members' posts are held until one of theirs has been approved.
    reviews_first_posts: Option<bool>,
}

/// The result of changing the settings.
#[derive(SimpleObject)]
struct UpdateSiteSettingsPayload {
    /// Null after an error.
    site_settings: Option<SiteSettings>,
    /// Empty on success.
    user_errors: Vec<UserError>,
}

/// Words to list, or to give another rule.
#[derive(InputObject)]
struct SetWordsInput {
    /// Up to 1,000, of up to 100 characters each. Several in one, as in `a, b`, are refused.
    words: Vec<String>,
    /// What they do.
    rule: WordRule,
}

/// Words to take off the list.
#[derive(InputObject)]
struct RemoveWordsInput {
    /// Up to 1,000, in any spelling that matches alike.
    words: Vec<String>,
}

/// The result of changing the word list.
#[derive(SimpleObject)]
struct WordsPayload {
    /// Those that were set or removed.
    words: Vec<Word>,
    /// Empty on success.
    user_errors: Vec<UserError>,
}

/// Something to tell everyone.
#[derive(InputObject)]
struct AnnounceInput {
    /// Markdown, up to 5,000 characters.
    body: String,
    /// A retry with the same key returns the first result.
    client_key: Option<String>,
}

/// The result of announcing.
#[derive(SimpleObject)]
struct AnnouncePayload {
    /// Null after an error.
    announcement: Option<Announcement>,
    /// Empty on success.
    user_errors: Vec<UserError>,
}

#[derive(Default)]
pub struct AdministrationMutations;

#[Object]
impl AdministrationMutations {
    /// For administrators: changes the site's settings, on all nodes.
    async fn update_site_settings(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "The changes.")] input: UpdateSiteSettingsInput,
    ) -> Result<UpdateSiteSettingsPayload> {
        let (services, caller) = Execution::of(ctx).begin_write();
        let UpdateSiteSettingsInput {
            name,
            description,
            hot_formula,
            gravity,
            reviews_first_posts,
        } = input;
        let changes = SettingChanges {
            name,
            description,
            hot_formula: hot_formula.map(Into::into),
            gravity,
            reviews_first_posts,
        };
        let outcome = site_settings::change(services, &caller, changes).await;
        let (site_settings, user_errors) =
            settle(outcome.map(|settings| Arc::new(settings).into()))?;
        Ok(UpdateSiteSettingsPayload { site_settings, user_errors })
    }

    /// For administrators: lists words. It applies on all nodes, to what is written from then on.
    async fn set_words(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "The words and their rule.")] input: SetWordsInput,
    ) -> Result<WordsPayload> {
        set_words(ctx, &input.words, Some(input.rule)).await
    }

    /// For administrators: takes words off the list.
    async fn remove_words(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "The words.")] input: RemoveWordsInput,
    ) -> Result<WordsPayload> {
        set_words(ctx, &input.words, None).await
    }

    /// For administrators: sends every member a notification.
    async fn announce(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "What to say.")] input: AnnounceInput,
    ) -> Result<AnnouncePayload> {
        let (services, caller) = Execution::of(ctx).begin_write();
        let outcome =
            announcements::announce(services, &caller, input.body, input.client_key).await;
        let (announcement, user_errors) = settle(outcome.map(|row| Arc::new(row).into()))?;
        Ok(AnnouncePayload { announcement, user_errors })
    }
}

async fn set_words(
    ctx: &Context<'_>,
    words: &[String],
    rule: Option<WordRule>,
) -> Result<WordsPayload> {
    let (services, caller) = Execution::of(ctx).begin_write();
    let (rows, user_errors) =
        settle(word_list::set_words(services, &caller, words, rule.map(Into::into)).await)?;
    Ok(WordsPayload {
        words: rows.into_iter().flatten().map(|row| Arc::new(row).into()).collect(),
        user_errors,
    })
}
