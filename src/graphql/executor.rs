//! Runs operations. Both transports go through here, so both get the same checks.

use std::net::IpAddr;
use std::panic::AssertUnwindSafe;
use std::pin::pin;
use std::sync::Arc;
use std::time::{Duration, Instant};

use async_graphql::ValidationMode;
use async_graphql::parser::types::OperationType;
use futures_util::{FutureExt, StreamExt};
use parking_lot::Mutex;
use tokio::sync::Semaphore;

use super::context::{Execution, Purpose};
use super::document::Documents;
use super::live::{Moment, Presence};
use super::loaders::Loaders;
use super::meters::Meters;
use super::schema::{self, Schema};
use super::{Operation, Params, Reply};
use crate::content::translation::Language;
use crate::features::Services;
use crate::features::accounts::{Caller, sign_ins};
use crate::platform::db::Outage;
use crate::platform::error::{Error, Result};

const DELIVERIES_AT_ONCE: usize = 64;
/// Past this, more would only wait, and hold memory meanwhile.
const OPERATIONS_AT_ONCE: usize = 1024;

/// What a transport knows of whoever sent a request.
#[derive(Clone)]
pub struct Client {
    pub address: IpAddr,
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
}

impl Executor {
    pub fn new(services: Arc<Services>, outage: Outage, slow: Duration) -> Arc<Self> {
        let documents = Documents::new(services.store.cache.clone());
        // Only documents that `documents` validated strictly get here.
        let schema = schema::builder().validation_mode(ValidationMode::Fast).finish();
        Arc::new(Self {
            services,
            presence: Mutex::default(),
            deliveries: Semaphore::new(DELIVERIES_AT_ONCE),
            meters: Meters::new(slow),
            places: Semaphore::new(OPERATIONS_AT_ONCE),
            outage,
            documents,
            schema,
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
        let (started, outline) = (Instant::now(), operation.outline());
        let outcome = match self.places.try_acquire() {
            Ok(_place) => self.outage.guard(pin!(self.run(operation, client))).await.flatten(),
            Err(_) => Err(Error::unavailable("too many operations are under way")),
        };
        let reply = outcome.unwrap_or_else(Reply::from).in_language(client.language);
        self.meters.time(&outline, started.elapsed());
        self.meters.count_errors(&reply);
        reply
    }

    async fn run(self: &Arc<Self>, operation: Operation, client: &Client) -> Result<Reply> {
        let caller = self.caller(client).await?;
        let purpose = Purpose::Request { query: operation.query_id(), language: client.language };
        let execution = Execution::new(self.clone(), self.loaders(), caller, purpose);
        let response = self.schema.execute(operation.into_request().data(execution.clone()));
        let reply = guarded(&execution, response).await.map_or_else(Reply::from, Reply::from);
        Ok(Reply { cookie: execution.take_cookie(), ..reply })
    }

    pub(super) fn loaders(&self) -> Arc<Loaders> {
        Arc::new(Loaders::new(self.services.store.clone()))
    }

    /// Runs a subscription for one moment. There is no reply if it has nothing to say of it.
    pub(super) async fn execute_moment(
        self: &Arc<Self>,
        operation: &Operation,
        moment: Moment,
        caller: Caller,
        loaders: Arc<Loaders>,
    ) -> (Arc<Execution>, Option<Reply>) {
        let execution = Execution::new(self.clone(), loaders, caller, Purpose::Live(moment));
        let request = operation.clone().into_request().data(execution.clone());
        let mut responses = self.schema.execute_stream(request);
        let reply = match guarded(&execution, responses.next()).await {
            Ok(response) => response.map(Reply::from),
            Err(error) => Some(error.into()),
        };
        (execution, reply)
    }
}

/// async-graphql does not catch a resolver's panic.
async fn guarded<T>(execution: &Execution, work: impl Future<Output = T>) -> Result<T> {
    AssertUnwindSafe(execution.loaders.drive(work)).catch_unwind().await.map_err(Error::from_panic)
}
