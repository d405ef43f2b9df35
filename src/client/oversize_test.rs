use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::catalog::RECIPES;
use crate::client::{ApiBase, Client, Destination, Query, TrustSource};
use crate::problem::{Code, Result};

/// What PHP can build before it runs out of memory.
const PHP_MEMORY: usize = 24 << 20;

/// A Grocy with one table, whose descriptions have these sizes. It counts the bytes of its replies.
fn grocy(sizes: Vec<usize>) -> (Client, Arc<AtomicUsize>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let base = ApiBase::parse(&format!("http://{}", listener.local_addr().unwrap())).unwrap();
    let built = Arc::new(AtomicUsize::new(0));
    let counted = Arc::clone(&built);
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let lines = BufReader::new(&stream).lines().map_while(std::io::Result::ok);
            let head: String = lines.take_while(|line| !line.is_empty()).collect();
            let number = |name: &str| {
                head.split_once(name)?.1.split(['&', ' ']).next()?.parse::<usize>().ok()
            };
            let passed = number("id%3E").or(number("id%3D").map(|id| id - 1)).unwrap_or(0);
            let page = (1..).zip(&sizes).skip(passed).take(number("limit=").unwrap());
            if page.clone().map(|(_, size)| size).sum::<usize>() > PHP_MEMORY {
                let _ = write!(stream, "HTTP/1.1 500 Error\r\nconnection: close\r\n\r\n");
                continue;
            }
            let row = |(id, size): (i32, &usize)| {
                let photo = "A".repeat(*size);
                format!(r#"{{"id":{id},"name":"Pie, no. {id}","description":"a,b{photo}"}}"#)
            };
            let rows = page.map(row).collect::<Vec<_>>().join(",");
            counted.fetch_add(rows.len(), Ordering::Relaxed);
            let _ = write!(stream, "HTTP/1.1 200 OK\r\nconnection: close\r\n\r\n[{rows}]");
        }
    });
    let destination =
        Destination { base: &base, key: "k", trust_source: TrustSource::System, read_only: true };
    (Client::new(&Default::default(), destination).unwrap(), built)
}

/// The ids that were read, and those that were passed over.
async fn scan(client: &Client, query: Query) -> Result<(Vec<i64>, Vec<i64>)> {
    let (mut read, mut passed) = (Vec::new(), Vec::new());
    let mut visit = |row: super::Row| {
        read.extend(row.id::<()>().number());
        ControlFlow::Continue(())
    };
    let mut pass_over = |head: &super::Row, _: &_| {
        passed.extend(head.id::<()>().number());
        true
    };
    client.scan(query, &mut visit, &mut pass_over).await?;
    Ok((read, passed))
}

#[tokio::test]
async fn a_row_with_a_photo_is_read_like_any_other() {
    let (client, _) = grocy(vec![10, 2_300_000, 10, 5_000_000, 10]);
    assert_eq!(scan(&client, RECIPES.rows()).await.unwrap(), (vec![1, 2, 3, 4, 5], vec![]));
    assert!(client.first(RECIPES.rows().among("id", &[2]).remove(0)).await.unwrap().is_some());
}

#[tokio::test]
async fn a_row_over_the_limit_is_named_and_stops_only_a_read_that_asks_for_it() {
    let (client, _) = grocy(vec![10, 17 << 20, 10]);
    assert_eq!(scan(&client, RECIPES.rows()).await.unwrap(), (vec![1, 3], vec![2]));
    let problem = scan(&client, RECIPES.rows().among("id", &[2]).remove(0)).await.unwrap_err();
    assert_eq!(problem.code, Code::ResponseTooLarge);
    assert!(problem.message.finding.contains("\"Pie, no. 2\" (#2)"), "{problem}");
}

#[tokio::test]
async fn many_photos_cost_grocy_little_more_than_their_size() {
    for count in [30, 300] {
        let (client, built) = grocy(vec![300_000; count]);
        assert_eq!(scan(&client, RECIPES.rows()).await.unwrap().0.len(), count);
        assert!(built.load(Ordering::Relaxed) < 2 * count * 300_000, "{count}: {built:?}");
    }
}
