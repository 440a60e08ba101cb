//! A bounded number of threads for work in the background.
//!
//! rayon's pool is not used: on its threads a walk cannot share the cores, and they never end and give memory back.

use std::collections::VecDeque;
use std::panic::AssertUnwindSafe;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::{io, panic};

use kleene_db::STACK_BYTES;

pub(super) struct Pool {
    most_threads: usize,
    queue: Arc<Mutex<Queue>>,
}

#[derive(Default)]
struct Queue {
    jobs: VecDeque<Box<dyn FnOnce() + Send>>,
    threads: usize,
}

impl Pool {
    pub(super) fn new(most_threads: usize) -> Pool {
        Pool { most_threads, queue: Arc::default() }
    }

    /// A panic ends only that job. It drops its view and its reply, so nothing waits for it.
    pub(super) fn run(&self, job: impl FnOnce() + Send + 'static) {
        let mut queue = lock(&self.queue);
        queue.jobs.push_back(Box::new(job));
        if queue.threads == self.most_threads {
            return;
        }
        let shared = self.queue.clone();
        match spawn_thread("analysis", move || work_off(&shared)) {
            Ok(()) => queue.threads += 1,
            Err(error) => {
                tracing::error!("cannot start a thread: {error}");
                queue.jobs.pop_back();
            }
        }
    }
}

fn work_off(queue: &Mutex<Queue>) {
    loop {
        let mut queue = lock(queue);
        let Some(job) = queue.jobs.pop_front() else {
            queue.threads -= 1;
            return;
        };
        drop(queue);
        _ = panic::catch_unwind(AssertUnwindSafe(job));
    }
}

pub(super) fn spawn_thread(name: &str, work: impl FnOnce() + Send + 'static) -> io::Result<()> {
    std::thread::Builder::new().name(name.to_owned()).stack_size(STACK_BYTES).spawn(work).map(drop)
}

pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
