//! What resolvers can reach during one execution. They read nothing else, not even the clock.

use std::collections::BTreeSet;
use std::sync::Arc;

use async_graphql::{Context, ContextBase};
use content::translation::Language;
use entity::{MemberId, Millis, PostId};
use features::accounts::Caller;
use features::accounts::sign_ins::SignIn;
use features::votes::Direction;
use features::{Services, Site, Store};
use parking_lot::Mutex;
use platform::budget::Budget;
use platform::cache::Cache;
use platform::clock;
use platform::error::{Error, Result};

use super::document::QueryId;
use super::live::{Interest, Moment};
use super::loaders::Loaders;
use super::usage::{self, Usage};
use super::viewer_attributes::{ViewerAttribute, ViewerKey, stored_vote};
use super::{CookieChange, Executor};

/// One of the server's messages in the request's language. Live events are shared, so in English.
pub fn translated(ctx: &Context<'_>, message: &str) -> String {
    let execution = Execution::of(ctx);
    execution.forbid_sharing();
    execution.language.translate(message)
}

/// For whom an operation runs, and why.
#[derive(Clone)]
pub struct Occasion {
    pub caller: Caller,
    pub budget: Budget,
    pub language: Language,
    /// Set for a subscription.
    pub moment: Option<Moment>,
}

pub struct Execution {
    executor: Arc<Executor>,
    pub loaders: Arc<Loaders>,
    /// Set for a subscription.
    pub moment: Option<Moment>,
    /// Set for a query whose posts may share their JSON.
    pub query: Option<QueryId>,
    language: Language,
    started_at: i64,
    state: Mutex<State>,
    pub usage: Usage,
}

struct State {
    caller: Caller,
    /// Fixed, so that a suspension that ends cannot make one response disagree with itself.
    viewer_key: ViewerKey,
    consulted: BTreeSet<ViewerAttribute>,
    /// The vote that the current mutation set, which needs no lookup.
    own_vote: Option<(PostId, Direction)>,
    interest: Option<Interest>,
    cookie: Option<Box<CookieChange>>,
}

impl Execution {
    pub fn new(
        executor: Arc<Executor>,
        loaders: Arc<Loaders>,
        Occasion { caller, budget, language, moment }: Occasion,
        query: Option<QueryId>,
    ) -> Arc<Self> {
        let state = State {
            viewer_key: ViewerKey::of(&caller),
            caller,
            consulted: BTreeSet::new(),
            own_vote: None,
            interest: None,
            cookie: None,
        };
        Arc::new(Self {
            started_at: executor.services.store.journal.position(),
            executor,
            loaders,
            moment,
            query,
            language,
            state: Mutex::new(state),
            usage: Usage::new(budget),
        })
    }

    pub fn of<'a, T>(ctx: &ContextBase<'a, T>) -> &'a Self {
        ctx.data_unchecked::<Arc<Self>>()
    }

    /// For what may differ between two requests that have the same cached values and attributes.
    fn forbid_sharing(&self) {
        self.loaders.note(|reads| reads.is_incomplete = true);
    }

    pub fn services(&self) -> &Services {
        self.forbid_sharing();
        &self.executor.services
    }

    pub fn site(&self) -> &Site {
        &self.executor.services.site
    }

    pub fn store(&self) -> Arc<Store> {
        self.services().store.clone()
    }

    pub fn cache(&self) -> &Cache {
        &self.executor.services.store.cache
    }

    pub fn now(&self) -> Millis {
        self.forbid_sharing();
        clock::now()
    }

    /// All that this execution reads reflects the journal up to here.
    pub fn started_at(&self) -> i64 {
        self.forbid_sharing();
        self.started_at
    }

    /// How many are viewing the question.
    pub fn viewer_count(&self, question: PostId) -> i32 {
        self.forbid_sharing();
        self.executor.presence.lock().total(question).try_into().unwrap_or(i32::MAX)
    }

    fn consult(&self, attribute: ViewerAttribute) -> ViewerKey {
        match attribute {
            ViewerAttribute::Identity | ViewerAttribute::Session => self.forbid_sharing(),
            _ => self.loaders.note(|reads| reads.attributes.extend([attribute])),
        }
        let mut state = self.state.lock();
        if self.moment.is_some() {
            state.consulted.insert(attribute);
        }
        state.viewer_key
    }

    pub fn consulted(&self) -> BTreeSet<ViewerAttribute> {
        self.state.lock().consulted.clone()
    }

    pub fn viewer(&self) -> Option<MemberId> {
        self.consult(ViewerAttribute::Identity).viewer
    }

    pub fn signed_in_viewer(&self) -> Result<MemberId> {
        self.viewer().ok_or(Error::Unauthenticated)
    }

    pub fn viewer_is(&self, member: MemberId) -> bool {
        self.consult(ViewerAttribute::Is(member)).viewer == Some(member)
    }

    /// Whether the viewer may write at all, and passes an access rule.
    pub fn viewer_may(&self, rule: impl FnOnce(&dyn Fn(MemberId) -> bool) -> bool) -> bool {
        self.consult(ViewerAttribute::MayWrite).may_write && rule(&|member| self.viewer_is(member))
    }

    /// The id of the viewer's session. An API token has none.
    pub fn session(&self) -> Result<i64> {
        self.consult(ViewerAttribute::Session);
        self.state.lock().caller.session().map(|session| session.row.id)
    }

    pub async fn value_of(&self, attribute: ViewerAttribute) -> Result<i64> {
        attribute.value_for(self.consult(attribute), &self.loaders).await
    }

    /// For the attributes that are true or false.
    pub async fn holds(&self, attribute: ViewerAttribute) -> Result<bool> {
        Ok(Box::pin(self.value_of(attribute)).await? != 0)
    }

    /// Refuses anyone of whom [`ViewerAttribute::MayModerate`] or [`ViewerAttribute::MayAdminister`] is false.
    pub async fn require(&self, power: ViewerAttribute) -> Result<()> {
        if self.holds(power).await? {
            return Ok(());
        }
        self.signed_in_viewer()?;
        Err(Error::Forbidden(match power {
            ViewerAttribute::MayAdminister => "Only an administrator may see that.",
            _ => "Only a moderator may see that.",
        }))
    }

    pub async fn viewer_vote(&self, post: PostId) -> Result<Direction> {
        let own_vote = self.state.lock().own_vote;
        match own_vote {
            Some((voted, direction)) if voted == post => Ok(direction),
            _ => {
                stored_vote(self.consult(ViewerAttribute::VoteOn(post)).viewer, post, &self.loaders)
                    .await
            }
        }
    }

    /// Starts a mutation. What was read before it is dropped, as it is about to change.
    pub fn begin_write(&self) -> (&Services, Caller) {
        self.loaders.forget();
        let mut state = self.state.lock();
        state.own_vote = None;
        (&self.executor.services, state.caller.clone())
    }

    pub fn set_own_vote(&self, post: PostId, direction: Direction) {
        self.state.lock().own_vote = Some((post, direction));
    }

    /// The rest of the operation runs as this sign-in.
    pub fn switch_sign_in(&self, sign_in: Option<Arc<SignIn>>, cookie: CookieChange) {
        let mut state = self.state.lock();
        (state.caller.sign_in, state.cookie) = (sign_in, Some(Box::new(cookie)));
        state.viewer_key = ViewerKey::of(&state.caller);
    }

    pub fn take_cookie(&self) -> Option<Box<CookieChange>> {
        self.state.lock().cookie.take()
    }

    pub fn set_interest(&self, interest: Interest) {
        self.state.lock().interest = Some(interest);
    }

    pub fn take_interest(&self) -> Option<Interest> {
        self.state.lock().interest.take()
    }

    /// For a search or a preview, of which an address runs one at a time.
    pub async fn heavy<F: Future>(&self, work: impl FnOnce() -> F) -> F::Output {
        let _turn = self.usage.budget.heavy_turn().await;
        // Boxed only now, so that the many that may wait are small.
        Box::pin(work()).await
    }

    /// Copies a post's text, counting it against the size of the response.
    pub fn spend_text(&self, text: &str) -> Result<String> {
        self.count_text(usage::json_length(text)).map(|()| text.to_owned())
    }

    pub fn count_text(&self, bytes: usize) -> Result<()> {
        self.loaders.note(|reads| reads.text_bytes += bytes);
        self.usage.add_text(bytes)
    }
}
