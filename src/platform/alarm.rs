//! Tells which part of a task was woken, so that the other parts need not be polled.

use std::pin::{Pin, pin};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::{Context, Poll, Wake, Waker};

use futures_util::task::AtomicWaker;

pub struct Alarm {
    bell: Arc<Bell>,
    waker: Waker,
}

struct Bell {
    rang: AtomicBool,
    task: AtomicWaker,
}

impl Wake for Bell {
    fn wake(self: Arc<Self>) {
        self.rang.store(true, Ordering::SeqCst);
        self.task.wake();
    }
}

impl Default for Alarm {
    fn default() -> Self {
        let bell = Arc::new(Bell { rang: AtomicBool::new(true), task: AtomicWaker::new() });
        Self { waker: Waker::from(bell.clone()), bell }
    }
}

impl Alarm {
    /// Polls `work` for as long as it has been woken. After work that finished, the next starts out woken.
    pub fn poll<F: Future>(&self, mut work: Pin<&mut F>, task: &Context<'_>) -> Poll<F::Output> {
        loop {
            self.bell.task.register(task.waker());
            if !self.bell.rang.swap(false, Ordering::SeqCst) {
                return Poll::Pending;
            }
            let polled = work.as_mut().poll(&mut Context::from_waker(&self.waker));
            if polled.is_ready() {
                self.bell.rang.store(true, Ordering::SeqCst);
                return polled;
            }
        }
    }

    /// Work that is dropped and begun again goes on sleeping, so whatever it waits for must outlive
    /// it and keep its waker.
    pub async fn run<T>(&self, work: impl Future<Output = T>) -> T {
        let mut work = pin!(work);
        std::future::poll_fn(|task| self.poll(work.as_mut(), task)).await
    }

    /// For a task that is running, and about to poll: until then, a wake only rings.
    pub fn spare_task(&self) {
        self.bell.task.take();
    }
}
