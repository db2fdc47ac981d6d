//! The subscribers who sent the same operation. They share each event's execution and its bytes.

use std::collections::{BTreeSet, HashMap, VecDeque};
use std::sync::Arc;
use std::time::{Duration, Instant};

use features::events::Event;
use futures_util::future::try_join_all;
use parking_lot::Mutex;
use platform::budget::Budget;
use platform::error::Result;

use super::subscriber::{Payload, Subscriber};
use super::{Closing, Moment};
use crate::loaders::Loaders;
use crate::viewer_attributes::{ViewerAttribute, ViewerKey};
use crate::{Executor, Operation};

const MAX_QUEUED_EVENTS: usize = 10_000;
/// An audience is interrupted when an event has waited this long.
const MAX_DELAY: Duration = Duration::from_secs(10);

type Group = Vec<Arc<Subscriber>>;

pub struct Audience {
    executor: Arc<Executor>,
    pub operation: Operation,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    subscribers: foldhash::HashMap<u64, Arc<Subscriber>>,
    queue: VecDeque<(Instant, Moment)>,
    /// A task runs only while there is work, so an idle audience costs none.
    is_running: bool,
}

/// Whether the newer event says all that the older one did.
fn supersedes(newer: &Moment, older: &Moment) -> bool {
    let voted = |moment: &Moment| match moment {
        Moment::Event(recorded) => {
            if let Event::Voted { post, .. } = *recorded.event {
                Some(post.id)
            } else {
                None
            }
        }
        _ => None,
    };
    matches!(newer, Moment::Refresh) || voted(newer).is_some_and(|post| voted(older) == Some(post))
}

impl Audience {
    pub fn new(executor: Arc<Executor>, operation: Operation) -> Arc<Self> {
        Arc::new(Self { executor, operation, state: Mutex::default() })
    }

    pub fn join(&self, key: u64, subscriber: Arc<Subscriber>) {
        self.state.lock().subscribers.insert(key, subscriber);
    }

    /// Tells whether anyone is left.
    pub fn leave(&self, key: u64) -> bool {
        let subscribers = &mut self.state.lock().subscribers;
        subscribers.remove(&key);
        !subscribers.is_empty()
    }

    pub fn size(&self) -> u32 {
        self.state.lock().subscribers.len() as u32
    }

    pub fn interrupt(&self) {
        let mut state = self.state.lock();
        state.queue.clear();
        state
            .subscribers
            .values()
            .for_each(|subscriber| subscriber.mailbox.close(Closing::Interrupted));
    }

    pub fn enqueue(self: &Arc<Self>, moment: Moment) {
        let mut state = self.state.lock();
        if state.queue.len() >= MAX_QUEUED_EVENTS {
            drop(state);
            return self.interrupt();
        }
        state.queue.retain(|(_, queued)| !supersedes(&moment, queued));
        state.queue.push_back((Instant::now(), moment));
        if !std::mem::replace(&mut state.is_running, true) {
            tokio::spawn(self.clone().run());
        }
    }

    pub async fn refresh_only(&self, subscriber: Arc<Subscriber>) {
        if self.deliver(Moment::Refresh, vec![subscriber.clone()]).await.is_none() {
            subscriber.mailbox.close(Closing::Interrupted);
        }
    }

    async fn run(self: Arc<Self>) {
        while let Some(payer) = self.payer() {
            let admission = payer.admit(self.operation.cost).await;
            let turn = self.executor.deliveries.acquire().await;
            let Some(((queued_at, moment), subscribers)) = self.next_event() else { continue };
            let is_late = queued_at.elapsed() > MAX_DELAY;
            // Boxed, so that an audience that waits for its turn takes little room.
            if is_late || Box::pin(self.deliver(moment, subscribers)).await.is_none() {
                self.interrupt();
            }
            drop((turn, admission));
            // Lets the sockets write before more is queued for them.
            tokio::task::yield_now().await;
        }
    }

    /// The budget that the next event waits for. It is one that is not in debt if there is any, so
    /// that an address cannot hold an audience up by joining it. `None` ends the task.
    fn payer(&self) -> Option<Budget> {
        let mut state = self.state.lock();
        let budgets = || state.subscribers.values().map(|subscriber| &subscriber.budget);
        let payer = budgets().find(|budget| !budget.is_in_debt()).or_else(|| budgets().next());
        let payer = payer.filter(|_| !state.queue.is_empty()).cloned();
        state.is_running = payer.is_some();
        payer
    }

    fn next_event(&self) -> Option<((Instant, Moment), Group)> {
        let mut state = self.state.lock();
        Some((state.queue.pop_front()?, state.subscribers.values().cloned().collect()))
    }

    /// Executes as one subscriber, and shares the result with all who agree with them on the attributes
    /// that it consulted. The rest, grouped by those attributes, go round again. `None` in an outage.
    async fn deliver(&self, moment: Moment, subscribers: Group) -> Option<()> {
        let loaders = self.executor.loaders();
        let mut groups = vec![(subscribers, BTreeSet::new())];
        while let Some((mut group, mut agreed)) = groups.pop() {
            let solvent = group.iter().position(|subscriber| !subscriber.budget.is_in_debt());
            let Some(first) = group.get(solvent.unwrap_or(0)).cloned() else { continue };
            group.swap(0, solvent.unwrap_or(0));
            let delivery = async {
                let occasion = first.occasion(moment.clone());
                let (execution, reply) =
                    self.executor.resolve(&self.operation, occasion, loaders.clone()).await;
                // Only this subscriber's address is out of memory, so the rest go on without it.
                if reply.as_ref().is_some_and(|reply| reply.has_code("RATE_LIMITED")) {
                    group.swap_remove(0).mailbox.close(Closing::TooSlow);
                    groups.push((group, agreed));
                    return Some(());
                }
                let attributes: Vec<ViewerAttribute> =
                    execution.consulted().difference(&agreed).copied().collect();
                drop(execution);
                if !attributes.is_empty() && group.len() > 1 {
                    let mut parts = split(group, &attributes, &loaders).await.ok()?.into_iter();
                    group = parts.next()?;
                    agreed.extend(attributes);
                    groups.extend(parts.map(|part| (part, agreed.clone())));
                }
                if let Some(reply) = reply {
                    let payload = Payload::new(&reply, group.len())?;
                    group.iter().for_each(|subscriber| subscriber.offer(&moment, &payload));
                }
                Some(())
            };
            first.budget.timed(delivery).await?;
            tokio::task::consume_budget().await;
        }
        Some(())
    }
}

/// Groups subscribers by what the attributes are for them, in one batch of lookups.
/// The first group holds the first subscriber.
async fn split(
    group: Group,
    attributes: &[ViewerAttribute],
    loaders: &Loaders,
) -> Result<Vec<Group>> {
    let viewers: BTreeSet<_> =
        group.iter().map(|subscriber| ViewerKey::of(&subscriber.caller)).collect();
    let values = viewers.iter().map(|viewer| {
        try_join_all(attributes.iter().map(|attribute| attribute.value_for(*viewer, loaders)))
    });
    let values = loaders.drive(try_join_all(values.collect::<Vec<_>>())).await?;
    let values: HashMap<_, _> = viewers.iter().zip(&values).collect();

    let (mut parts, mut places) = (Vec::<Group>::new(), HashMap::new());
    for subscriber in group {
        let place =
            *places.entry(values[&ViewerKey::of(&subscriber.caller)]).or_insert_with(|| {
                parts.push(Vec::new());
                parts.len() - 1
            });
        parts[place].push(subscriber);
    }
    Ok(parts)
}
