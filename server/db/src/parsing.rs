//! Long parses. A parser cannot be interrupted, so it runs apart from the snapshot, and no change waits for it.

use std::any::Any;
use std::path::Path;
use std::sync::Mutex;
use std::thread::JoinHandle;
use std::{panic, thread};

use kleene_syntax::Text;
use rustc_hash::FxHashMap;

use crate::Snapshot;
use crate::memo::{POLL, lock};
use crate::store::Key;

const LONG_BYTES: usize = 128 << 10;
/// As much as a main thread has, so that what the command line can check, the server can.
pub const STACK_BYTES: usize = 8 << 20;

/// At most one for each file and kind of result. It outlasts a cancellation, so the next reader need not start again.
#[derive(Default)]
pub(crate) struct LongParses(Mutex<FxHashMap<Key, LongParse>>);

struct LongParse {
    text: Text,
    thread: JoinHandle<Box<dyn Any + Send>>,
}

impl Snapshot {
    /// Gives `parse(text)`, which may depend on nothing but the file's path and text.
    pub fn parse<T: Any + Send>(
        &self,
        file: &Path,
        text: &Text,
        parse: impl Fn(&Text) -> T + Copy + Send + 'static,
    ) -> T {
        self.before_parsing(text.len());
        if text.len() <= LONG_BYTES || self.is_one_run() {
            return parse(text);
        }
        let key = Key::of::<T>(file);
        loop {
            self.check_cancelled();
            let mut running = lock(&self.shared.long_parses.0);
            if !running.contains_key(&key) {
                let own = text.clone();
                let work = move || -> Box<dyn Any + Send> { Box::new(parse(&own)) };
                let Ok(thread) = thread::Builder::new().name("parser".to_owned()).stack_size(STACK_BYTES).spawn(work)
                else {
                    drop(running);
                    return parse(text);
                };
                running.insert(key.clone(), LongParse { text: text.clone(), thread });
            }
            let finished = running[&key].thread.is_finished().then(|| running.remove(&key)).flatten();
            drop(running);
            match finished {
                Some(done) if done.text == *text => {
                    let parsed = done.thread.join().unwrap_or_else(|payload| panic::resume_unwind(payload));
                    return *parsed.downcast().expect("the key holds the type");
                }
                Some(_outdated) => {}
                None => thread::sleep(POLL),
            }
        }
    }
}
