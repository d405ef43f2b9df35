//! Counts round trips in sequence, without timing them. Replies are held until the client has sent
//! all that it can, and then let go together.

use std::sync::Mutex;
use std::time::{Duration, Instant};

/// A client that has sent nothing for this long is waiting for a reply.
const SILENCE: Duration = Duration::from_millis(250);

#[derive(Default)]
pub struct Lockstep(Mutex<State>);

#[derive(Default)]
struct State {
    round: usize,
    unanswered: usize,
    last_arrival: Option<Instant>,
}

impl Lockstep {
    /// The round that a request belongs to.
    pub fn arrive(&self) -> usize {
        let state = &mut *self.0.lock().unwrap();
        (state.unanswered, state.last_arrival) = (state.unanswered + 1, Some(Instant::now()));
        state.round
    }

    /// For a request that Grocy has answered.
    pub async fn wait_for_end_of(&self, round: usize) {
        self.0.lock().unwrap().unanswered -= 1;
        while !self.has_ended(round) {
            tokio::time::sleep(Duration::from_millis(5)).await;
        }
    }

    fn has_ended(&self, round: usize) -> bool {
        let state = &mut *self.0.lock().unwrap();
        let is_silent = state.last_arrival.is_some_and(|it| it.elapsed() >= SILENCE);
        if state.round == round && state.unanswered == 0 && is_silent {
            state.round += 1;
        }
        state.round > round
    }
}

#[test]
fn requests_share_a_round_unless_one_waited_for_another() {
    let lockstep = Lockstep::default();
    let request = async || {
        let round = lockstep.arrive();
        lockstep.wait_for_end_of(round).await;
        round
    };
    let chain = async { [request().await, request().await] };
    let rounds = crate::runtime().block_on(async { tokio::join!(chain, request()) });
    assert_eq!(rounds, ([0, 1], 0));
}
