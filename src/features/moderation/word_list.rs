//! An administrator or the operator changes the word list.

use async_trait::async_trait;
use content::text;
use content::words::separator_in;
use entity::MemberId;
use entity::word::{self, Rule};
use platform::error::{Mistake, Result, checked};
use platform::store::Action;

use super::PER_STAFF_MEMBER;
use crate::accounts::{Caller, gate};
use crate::audit::{self, Act, Target};
use crate::events::Event;
use crate::words::list::{self, Words};
use crate::{Services, Store, Transaction, settings};

const WORDS_AT_ONCE: usize = 1000;

/// With no rule, the words come off the list.
pub async fn set_words(
    services: &Services,
    caller: &Caller,
    typed: &[String],
    rule: Option<Rule>,
) -> Result<Vec<word::Model>> {
    let administrator = gate::administrator(services, caller, &PER_STAFF_MEMBER).await?;
    if typed.len() > WORDS_AT_ONCE {
        return Err(Mistake::invalid(
            "words",
            format!("Send at most {WORDS_AT_ONCE} words at a time."),
        )
        .into());
    }
    let mut words = Words::default();
    for word in typed {
        // As one phrase, it would match none of them. One that is listed can still be removed.
        if rule.is_some() && separator_in(word).is_some() {
            let message =
                format!("“{}” is several words. List each by itself.", text::shorten(word, 40));
            return Err(Mistake::invalid("words", message).into());
        }
        checked(
            "words",
            words.add(word).map_err(|cause| format!("“{}”: {cause}", text::shorten(word, 40))),
        )?;
    }
    let total = Some(words.0.len());
    services.store.write(SetWords { actor: Some(administrator), words, rule, total }).await
}

/// In short commits. The servers take up the list only after the last, so they compile it once.
pub async fn import_words(store: &Store, Words(words): Words, rule: Rule) -> Result<()> {
    let (total, mut words) = (words.len(), words.into_iter().peekable());
    while words.peek().is_some() {
        let some = Words(words.by_ref().take(WORDS_AT_ONCE).collect());
        let total = words.peek().is_none().then_some(total);
        store.write(SetWords { actor: None, words: some, rule: Some(rule), total }).await?;
    }
    Ok(())
}

struct SetWords {
    actor: Option<MemberId>,
    words: Words,
    rule: Option<Rule>,
    /// Set on the last part of a change.
    total: Option<usize>,
}

#[async_trait]
impl Action<Event> for SetWords {
    type Output = Vec<word::Model>;

    async fn run(&self, tx: &Transaction) -> Result<Self::Output> {
        let rows = list::set(tx, &self.words, self.rule).await?;
        if let Some(total) = self.total {
            settings::note_words_changed(tx).await?;
            let rule = self.rule.map_or("Remove".into(), |rule| format!("{rule:?}"));
            let sample =
                text::shorten(&Vec::from_iter(self.words.0.values().cloned()).join(", "), 200);
            audit::record(
                tx,
                self.actor,
                Act::ChangeWords,
                Target::default(),
                &format!("{rule}, {total}: {sample}"),
            )
            .await?;
        }
        Ok(rows)
    }
}
