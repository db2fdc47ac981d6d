//! The connections to Redis, set up to fail fast and to reconnect for ever.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::ensure;
use fred::clients::SubscriberClient;
use fred::prelude::{
    Builder, Client, ClientLike, Config, Error, ErrorKind, EventInterface, LuaInterface,
    PubsubInterface, ReconnectPolicy,
};
use tokio::time::{sleep, timeout};

use super::digest::random_hex;

const COMMAND_TIMEOUT: Duration = Duration::from_millis(500);
const CHECK_INTERVAL: Duration = Duration::from_millis(500);
const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
/// A message may overtake the subscription that should hear it.
const ECHO_TRIES: usize = 3;
/// The commands of a rate limit. A full Redis refuses the first.
const TRIAL_SCRIPT: &str = "redis.call('INCR', KEYS[1]) redis.call('PEXPIRE', KEYS[1], 1000)";

#[derive(Clone)]
pub struct Redis {
    pub commands: Client,
    pub subscriber: SubscriberClient,
    namespace: String,
    answers: Arc<AtomicBool>,
    is_healthy: Arc<AtomicBool>,
}

impl Redis {
    /// Fails only on a mistake that waiting will not mend, such as a wrong password.
    pub async fn connect(config: &Config, namespace: &str) -> anyhow::Result<Self> {
        let mut builder = Builder::from_config(Config { fail_fast: false, ..config.clone() });
        builder
            .set_policy(ReconnectPolicy::new_exponential(0, 100, 2000, 2))
            .with_performance_config(|performance| {
                performance.default_command_timeout = COMMAND_TIMEOUT;
                performance.broadcast_channel_capacity = 256;
            })
            .with_connection_config(|connection| {
                connection.connection_timeout = CONNECT_TIMEOUT;
                // A repeated INCR would count twice.
                connection.max_command_attempts = 1;
                connection.max_command_buffer_len = 1024;
                connection.unresponsive.max_timeout = Some(CONNECT_TIMEOUT);
                connection.tcp.nodelay = Some(true);
            });
        let (commands, subscriber) = (builder.build()?, builder.build_subscriber_client()?);
        let mut errors = commands.error_rx();
        let first_attempt = async {
            tokio::select! {
                biased;
                Ok((error, _)) = errors.recv() => Some(error),
                both = async { tokio::try_join!(commands.init(), subscriber.init()) } => both.err(),
            }
        };
        if let Ok(Some(error)) = timeout(CONNECT_TIMEOUT, first_attempt).await {
            let hosts: Vec<_> = config.server.hosts().iter().map(ToString::to_string).collect();
            let (hosts, cause) = (hosts.join(", "), error.details());
            let failure = format!("cannot connect to Redis at {hosts} (WENDA_REDIS_URL): {cause}");
            ensure!(!is_mistake(&error), failure);
            tracing::warn!("{failure}");
        }
        Ok(Self {
            is_healthy: Arc::new(commands.is_connected().into()),
            answers: Arc::new(true.into()),
            namespace: namespace.to_owned(),
            commands,
            subscriber,
        })
    }

    /// Whether a command is worth waiting for.
    pub fn answers(&self) -> bool {
        self.answers.load(Ordering::Relaxed) && self.commands.is_connected()
    }

    /// Whether it also does all that a node asks of it.
    pub fn is_healthy(&self) -> bool {
        self.answers() && self.is_healthy.load(Ordering::Relaxed)
    }

    /// Runs until dropped, and logs each change.
    pub async fn keep_watch(&self, channel: &str) {
        let mut logged = None;
        loop {
            sleep(CHECK_INTERVAL).await;
            let fault = self.check(channel).await.err();
            self.is_healthy.store(fault.is_none(), Ordering::Relaxed);
            // Not its cause, which may differ each time.
            let kind = fault.as_ref().map(|(kind, _)| *kind);
            if std::mem::replace(&mut logged, kind) == kind {
                continue;
            }
            match fault {
                Some((kind, error)) => tracing::warn!("Redis {kind}: {}", error.details()),
                None => tracing::info!("Redis works again"),
            }
        }
    }

    async fn check(&self, channel: &str) -> Result<(), (&'static str, Error)> {
        // A frozen server stays connected, and would make every request wait.
        let pong = self.commands.ping::<()>(None).await;
        self.answers.store(pong.is_ok(), Ordering::Relaxed);
        pong.map_err(|error| ("does not answer, so this node goes on without it", error))?;
        let echo = self.echo(channel).await;
        echo.map_err(|error| ("carries no messages, so other nodes' events come late", error))?;
        let trial = self.commands.eval(TRIAL_SCRIPT, self.name("trial"), ()).await;
        trial.map_err(|error| ("cannot count, so this node keeps its own rate limits", error))
    }

    /// The client reads no reply to SUBSCRIBE, so only a message that comes back shows that it worked.
    async fn echo(&self, channel: &str) -> Result<(), Error> {
        let (mut messages, sent) =
            (self.subscriber.message_rx(), format!("echo:{}", random_hex::<8>()));
        for _ in 0..ECHO_TRIES {
            self.commands.publish::<(), _, _>(channel, &sent).await?;
            let heard = async {
                while !messages
                    .recv()
                    .await
                    .is_ok_and(|it| it.value.as_bytes() == Some(sent.as_bytes()))
                {}
            };
            if timeout(COMMAND_TIMEOUT, heard).await.is_ok() {
                return Ok(());
            }
            self.subscriber.subscribe(channel).await?;
        }
        Err(Error::new(ErrorKind::Timeout, "SUBSCRIBE has no effect"))
    }

    /// A key or channel that belongs to this site alone.
    pub fn name(&self, suffix: &str) -> String {
        format!("wenda:{}:{suffix}", self.namespace)
    }

    pub async fn close(&self) {
        let _ = tokio::join!(self.commands.quit(), self.subscriber.quit());
    }
}

fn is_mistake(error: &Error) -> bool {
    // The client gives a refused certificate as an I/O error.
    matches!(error.kind(), ErrorKind::Auth | ErrorKind::Config | ErrorKind::Tls | ErrorKind::Url)
        || error.details().contains("InvalidCertificate")
}
