//! Running reads side by side.

use futures_util::future::{BoxFuture, FutureExt, join_all};

/// The outcomes in their order. `join_all` itself adds some kilobytes of code for each kind of future.
pub async fn abreast<T: Send>(reads: Vec<impl Future<Output = T> + Send>) -> Vec<T> {
    let mut outcomes: Vec<Option<T>> = reads.iter().map(|_| None).collect();
    let mut boxed: Vec<BoxFuture<'_, ()>> = Vec::new();
    for (read, outcome) in reads.into_iter().zip(&mut outcomes) {
        boxed.push(async move { *outcome = Some(read.await) }.boxed());
    }
    join_all(boxed).await;
    outcomes.into_iter().flatten().collect()
}
