//! Runs operations. Both transports go through here, so both get the same checks.

use std::net::IpAddr;
use std::panic::AssertUnwindSafe;
use std::pin::pin;
use std::sync::Arc;
use std::time::{Duration, Instant};

use async_graphql::parser::types::OperationType;
use async_graphql::{Request, Value};
use content::translation::Language;
use features::Services;
use features::accounts::{Caller, sign_ins};
use futures_util::FutureExt;
use parking_lot::Mutex;
use platform::budget::Budget;
use platform::db::Outage;
use platform::error::{Error, Result};
use tokio::sync::Semaphore;

use super::context::{Execution, Occasion};
use super::document::Documents;
use super::live::Presence;
use super::loaders::Loaders;
use super::meters::Meters;
use super::schema::{self, Schema};
use super::usage::Meter;
use super::{Operation, Params, Reply};

const DELIVERIES_AT_ONCE: usize = 64;
/// Past this, more would only wait, and hold memory meanwhile.
const OPERATIONS_AT_ONCE: usize = 1024;
/// The page sizes to try in turn when a response is too large.
const SHORTER_PAGES: [u64; 3] = [10, 3, 1];

/// What a transport knows of whoever sent a request.
#[derive(Clone)]
pub struct Client {
    pub address: IpAddr,
    pub budget: Budget,
    pub user_agent: Option<Arc<str>>,
    /// The SHA-256 of the bearer token, or else of the cookie's.
    pub token_hash: Option<String>,
    pub is_by_cookie: bool,
    pub language: Language,
}

pub struct Executor {
    pub(super) services: Arc<Services>,
    pub(super) presence: Mutex<Presence>,
    /// Turns to deliver an event, since one announcement wakes an audience for every member.
    pub(super) deliveries: Semaphore,
    pub meters: Meters,
    places: Semaphore,
    outage: Outage,
    documents: Documents,
    schema: Schema,
    metered_schema: Schema,
}

impl Executor {
    pub fn new(services: Arc<Services>, outage: Outage, slow: Duration) -> Arc<Self> {
        Arc::new(Self {
            services,
            presence: Mutex::default(),
            deliveries: Semaphore::new(DELIVERIES_AT_ONCE),
            meters: Meters::new(slow),
            places: Semaphore::new(OPERATIONS_AT_ONCE),
            outage,
            documents: Documents::default(),
            schema: schema::builder().finish(),
            metered_schema: schema::builder().extension(Meter).finish(),
        })
    }

    /// Checks a request against the schema and the limits.
    pub fn prepare(&self, params: Params) -> Result<Operation, Reply> {
        let prepared =
            std::panic::catch_unwind(AssertUnwindSafe(|| self.documents.prepare(params)));
        let prepared = prepared.unwrap_or_else(|panic| Err(Error::from_panic(panic).into()));
        prepared.inspect_err(|refusal| self.meters.count_errors(refusal))
    }

    /// Whether the database is there, and the cache in step with it.
    pub async fn ensure_ready(&self) -> Result<()> {
        self.outage.guard(self.services.store.journal.ensure_current()).await?
    }

    /// A token that is unknown, revoked or expired makes a visitor, who can still sign in.
    pub async fn identify(&self, client: &Client) -> Result<Caller> {
        self.outage.guard(pin!(self.caller(client))).await?
    }

    async fn caller(&self, client: &Client) -> Result<Caller> {
        let store = &self.services.store;
        store.journal.ensure_current().await?;
        let sign_in = match &client.token_hash {
            Some(hash) => sign_ins::identify(store, hash)
                .await?
                .inspect(|found| sign_ins::note_use(store, found)),
            None => None,
        };
        let (user_agent, site_activates) =
            (client.user_agent.clone(), self.services.mailer.delivers());
        let caller = Caller { address: client.address, user_agent, sign_in, site_activates };
        self.services.visits.note(&caller);
        Ok(caller)
    }

    /// Runs a query or a mutation.
    pub async fn execute(self: &Arc<Self>, operation: Operation, client: &Client) -> Reply {
        if operation.kind() == OperationType::Subscription {
            return Error::BadInput(
                "Subscribe over a WebSocket, or with Accept: multipart/mixed;subscriptionSpec=1.0."
                    .into(),
            )
            .into();
        }
        let started = Instant::now();
        let outcome = self.run(&operation, client).await;
        let reply = outcome.unwrap_or_else(Reply::from).in_language(client.language);
        self.meters.time(&operation.plan, started.elapsed());
        self.meters.count_errors(&reply);
        reply
    }

    async fn run(self: &Arc<Self>, operation: &Operation, client: &Client) -> Result<Reply> {
        let Client { budget, language, .. } = client;
        let variable_bytes = operation.variable_bytes();
        let _memory = budget.reserve(operation.plan.bytes + variable_bytes)?;
        // Text that a member sends is rendered and stored, in time that grows with its bytes.
        let _turn = budget.admit(operation.cost + variable_bytes as u64).await;
        let place = self.places.try_acquire();
        let _place = place.map_err(|_| Error::unavailable("too many operations are under way"))?;
        let running = async {
            let (caller, budget) = (self.caller(client).await?, budget.clone());
            let occasion = Occasion { caller, budget, language: *language, moment: None };
            let (execution, reply) = self.resolve(operation, occasion, self.loaders()).await;
            let reply = reply.ok_or_else(|| Error::internal("an operation gave no response"))?;
            Ok(Reply { cookie: execution.take_cookie(), ..reply })
        };
        self.outage.guard(pin!(running)).await?
    }

    pub(super) fn loaders(&self) -> Arc<Loaders> {
        Arc::new(Loaders::new(self.services.store.clone()))
    }

    /// A response that is too large is made again with shorter pages, so that long posts cannot
    /// make a page unreadable. There is no reply if a subscription has nothing to say of its moment.
    pub(super) async fn resolve(
        self: &Arc<Self>,
        operation: &Operation,
        occasion: Occasion,
        loaders: Arc<Loaders>,
    ) -> (Arc<Execution>, Option<Reply>) {
        let (mut request, mut query) = (operation.request(), operation.query_id());
        let mut sizes = SHORTER_PAGES.into_iter();
        loop {
            // Only the first try has a query id, since short pages must not be shared.
            let execution =
                Execution::new(self.clone(), loaders.clone(), occasion.clone(), query.take());
            let reply = self.respond(operation, request, &execution).await;
            let is_too_large = |reply: &Reply| {
                operation.kind() != OperationType::Mutation
                    && (execution.usage.is_over() || reply.has_code("TOO_COMPLEX"))
            };
            if !reply.as_ref().is_some_and(is_too_large) {
                return (execution, reply);
            }
            let reply = reply.map(|reply| Reply { data: Some(Value::Null), ..reply });
            match sizes.find_map(|size| operation.request_with_pages_of(size)) {
                Some(shorter) => request = shorter,
                None => return (execution, reply),
            }
            drop(execution);
            loaders.forget_errors();
            tokio::task::yield_now().await;
            occasion.budget.pace().await;
        }
    }

    async fn respond(
        &self,
        operation: &Operation,
        request: Request,
        execution: &Arc<Execution>,
    ) -> Option<Reply> {
        let schema = if operation.needs_meter() { &self.metered_schema } else { &self.schema };
        let response = schema::execute(schema, operation.kind(), request.data(execution.clone()));
        // async-graphql does not catch a resolver's panic.
        match AssertUnwindSafe(execution.loaders.drive(response)).catch_unwind().await {
            Ok(response) => response.map(Reply::from),
            Err(panic) => Some(Error::from_panic(panic).into()),
        }
    }
}
