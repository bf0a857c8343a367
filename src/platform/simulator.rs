//! The simulator's workers. Each takes one request at a time.

use std::pin::pin;

use futures::future::{Either, select};
use futures::lock::Mutex;
use matmul::Host;
use worker::simulator::{Answer, Request};

use super::bench::bench;
use super::worker::Worker;

pub const WORKER: &str = "simulator-worker";
/// How often a long request is asked whether it is still wanted.
const GLANCE_MS: f64 = 400.0;
/// The simulator's own limits end any request long before this.
const MOST_GLANCES: usize = 75;

/// `is_wanted` is asked again after any wait in line, so that a request gone stale costs nothing.
pub async fn ask(request: &Request, is_wanted: impl Fn() -> bool) -> Option<Result<Answer, String>> {
    thread_local! {
        static SIMULATORS: &'static [Mutex<Option<Worker>>; 2] = Box::leak(Box::default());
    }
    // What follows a keystroke has a worker to itself, so that it never waits behind a picture.
    let is_urgent = matches!(request, Request::Check(_) | Request::Mark { .. });
    let mut idle = SIMULATORS.with(|all| &all[usize::from(is_urgent)]).lock().await;
    if !is_wanted() {
        return None;
    }
    let mut answer = pin!(async {
        let mut worker = match idle.take() {
            Some(worker) => worker,
            None => Worker::spawn(WORKER).await?,
        };
        let answer = worker.ask(request).await;
        *idle = Some(worker).filter(Worker::is_idle);
        answer
    });
    for _ in 0..MOST_GLANCES {
        // Giving up drops the worker, which ends it.
        match select(&mut answer, pin!(bench().host.sleep(GLANCE_MS))).await {
            _ if !is_wanted() => return None,
            Either::Left((Ok(Answer::Refusal(message, _)), _)) => return Some(Err(message)),
            Either::Left((answer, _)) => {
                return Some(answer.map_err(|error: matmul::Error| error.to_string()));
            }
            Either::Right(_) => {}
        }
    }
    Some(Err("The simulator gave no answer within 30 seconds, and was stopped.".into()))
}
