//! What resolvers can reach during one execution. They read nothing else, not even the clock.

use std::collections::BTreeSet;
use std::sync::Arc;

use async_graphql::{Context, ContextBase};
use content::translation::Language;
use entity::{MemberId, Millis, PostId, Source};
use features::accounts::Caller;
use features::accounts::sign_ins::SignIn;
use features::blocks::Blocks;
use features::bookmarks::Bookmarked;
use features::follows::lookups::Follows;
use features::votes::{Direction, VotesNear};
use features::{Services, Site, Store};
use parking_lot::Mutex;
use platform::budget::Budget;
use platform::cache::Cache;
use platform::clock;
use platform::error::{Error, Result};
use platform::store::Lookup;

use super::document::QueryId;
use super::live::{Interest, Moment};
use super::loaders::Loaders;
use super::usage::{self, Usage};
use super::{CookieChange, Executor};

/// Something about the viewer that a result depends on. Resolvers learn of the viewer only
/// through these, so viewers who agree on those that were consulted can share the result.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fact {
    Identity,
    Is(MemberId),
    MayWrite,
    MayModerate,
    MayAdminister,
    /// Which session they are using, if any.
    Session,
    VoteOn(PostId),
    BookmarkOn(PostId),
    Follows(Source),
    Blocks(MemberId),
}

/// All of a caller that a fact can depend on.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Standpoint {
    viewer: Option<MemberId>,
    may_write: bool,
    may_moderate: bool,
    may_administer: bool,
    session: Option<i64>,
}

impl Standpoint {
    pub fn of(caller: &Caller) -> Self {
        Self {
            viewer: caller.viewer(),
            may_write: caller.may_write(),
            may_moderate: caller.may_moderate(),
            may_administer: caller.may_administer(),
            session: caller.session().ok().map(|session| session.row.id),
        }
    }
}

impl Fact {
    pub async fn value_for(
        self,
        Standpoint { viewer, may_write, may_moderate, may_administer, session }: Standpoint,
        loaders: &Loaders,
    ) -> Result<i64> {
        Ok(match self {
            Self::Identity => viewer.map_or(0, |member| member.0),
            Self::Is(member) => (viewer == Some(member)).into(),
            Self::MayWrite => may_write.into(),
            Self::MayModerate => may_moderate.into(),
            Self::MayAdminister => may_administer.into(),
            Self::Session => session.unwrap_or(0),
            Self::VoteOn(post) => stored_vote(viewer, post, loaders).await? as i64,
            Self::BookmarkOn(post) => {
                exists(loaders, viewer.map(|me| Bookmarked(me, post))).await?
            }
            Self::Follows(source) => exists(loaders, viewer.map(|me| Follows(me, source))).await?,
            Self::Blocks(other) => exists(loaders, viewer.map(|me| Blocks(me, other))).await?,
        })
    }
}

/// One of the server's messages in the request's language. Live events are shared, so in English.
pub fn translated(ctx: &Context<'_>, message: &str) -> String {
    let execution = Execution::of(ctx);
    execution.leave_trail();
    execution.language.translate(message)
}

async fn exists(loaders: &Loaders, key: Option<impl Lookup>) -> Result<i64> {
    let Some(key) = key else { return Ok(0) };
    Ok(loaders.load_off_trail(&key).await?.is_some().into())
}

async fn stored_vote(
    viewer: Option<MemberId>,
    post: PostId,
    loaders: &Loaders,
) -> Result<Direction> {
    let Some(member) = viewer else { return Ok(Direction::None) };
    let votes = loaders.load_off_trail(&VotesNear::new(member, post)).await?;
    Ok(votes.map_or(Direction::None, |votes| votes.on(post)))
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
    standpoint: Standpoint,
    consulted: BTreeSet<Fact>,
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
            standpoint: Standpoint::of(&caller),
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

    /// For what may differ between two requests that have the same cached values and facts.
    fn leave_trail(&self) {
        self.loaders.note(|trail| trail.is_incomplete = true);
    }

    pub fn services(&self) -> &Services {
        self.leave_trail();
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
        self.leave_trail();
        clock::now()
    }

    /// All that this execution reads reflects the journal up to here.
    pub fn started_at(&self) -> i64 {
        self.leave_trail();
        self.started_at
    }

    /// How many are viewing the question.
    pub fn viewer_count(&self, question: PostId) -> i32 {
        self.leave_trail();
        self.executor.presence.lock().total(question).try_into().unwrap_or(i32::MAX)
    }

    fn consult(&self, fact: Fact) -> Standpoint {
        match fact {
            Fact::Identity | Fact::Session => self.leave_trail(),
            _ => self.loaders.note(|trail| trail.facts.extend([fact])),
        }
        let mut state = self.state.lock();
        if self.moment.is_some() {
            state.consulted.insert(fact);
        }
        state.standpoint
    }

    pub fn consulted(&self) -> BTreeSet<Fact> {
        self.state.lock().consulted.clone()
    }

    pub fn viewer(&self) -> Option<MemberId> {
        self.consult(Fact::Identity).viewer
    }

    pub fn signed_in_viewer(&self) -> Result<MemberId> {
        self.viewer().ok_or(Error::Unauthenticated)
    }

    pub fn viewer_is(&self, member: MemberId) -> bool {
        self.consult(Fact::Is(member)).viewer == Some(member)
    }

    /// Whether the viewer may write at all, and passes an access rule.
    pub fn viewer_may(&self, rule: impl FnOnce(&dyn Fn(MemberId) -> bool) -> bool) -> bool {
        self.consult(Fact::MayWrite).may_write && rule(&|member| self.viewer_is(member))
    }

    /// The id of the viewer's session. An API token has none.
    pub fn session(&self) -> Result<i64> {
        self.consult(Fact::Session);
        self.state.lock().caller.session().map(|session| session.row.id)
    }

    pub async fn value_of(&self, fact: Fact) -> Result<i64> {
        fact.value_for(self.consult(fact), &self.loaders).await
    }

    /// For the facts that are true or false.
    pub async fn holds(&self, fact: Fact) -> Result<bool> {
        Ok(Box::pin(self.value_of(fact)).await? != 0)
    }

    /// Refuses anyone of whom [`Fact::MayModerate`] or [`Fact::MayAdminister`] is false.
    pub async fn require(&self, power: Fact) -> Result<()> {
        if self.holds(power).await? {
            return Ok(());
        }
        self.signed_in_viewer()?;
        Err(Error::Forbidden(match power {
            Fact::MayAdminister => "Only an administrator may see that.",
            _ => "Only a moderator may see that.",
        }))
    }

    pub async fn viewer_vote(&self, post: PostId) -> Result<Direction> {
        let own_vote = self.state.lock().own_vote;
        match own_vote {
            Some((voted, direction)) if voted == post => Ok(direction),
            _ => stored_vote(self.consult(Fact::VoteOn(post)).viewer, post, &self.loaders).await,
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
        state.standpoint = Standpoint::of(&state.caller);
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
        self.loaders.note(|trail| trail.text_bytes += bytes);
        self.usage.add_text(bytes)
    }
}
