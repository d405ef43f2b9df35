//! Spaces a call's requests once a rate limiter has refused one. Otherwise parallel reads would all
//! wait the same time, and collide again.

use std::time::Duration;

use tokio::sync::Mutex;
use tokio::time::{Instant, sleep_until};

/// For a limiter of ten requests a second.
const GAP: Duration = Duration::from_millis(125);

/// When the next request may go, if any has been refused.
#[derive(Default)]
pub struct Pace(Mutex<Option<Instant>>);

impl Pace {
    pub async fn slow_down(&self) {
        self.0.lock().await.get_or_insert_with(Instant::now);
    }

    pub async fn turn(&self) {
        if let Some(next) = self.0.lock().await.as_mut() {
            sleep_until(*next).await;
            *next = Instant::now() + GAP;
        }
    }
}
