//! Whether time and memory grow faster than the job: each call at a usual size, and at ten times that.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::{given_or_built, live_stage};
use crate::grocy::container::Container;
use crate::server::Server;
use crate::stage::Stage;
use crate::wallets::Bus;

const PING_EVERY: Duration = Duration::from_millis(50);

#[derive(clap::Args)]
pub struct Options {
    /// Measure this executable instead of building a release
    #[arg(long)]
    binary: Option<PathBuf>,
}

struct Job {
    name: &'static str,
    usual: usize,
    /// SQL, in which the table `numbers` counts `n` up to the size.
    scene: &'static str,
    call: fn(usize) -> (&'static str, Value),
}

/// Rice is #23, and the seed's journal has 26 rows.
const ENTRIES: &str = "INSERT INTO stock (product_id, amount, best_before_date, purchased_date, stock_id, location_id)
    SELECT 23, 2, date('now', n || ' days'), date('now'), 's' || n, 3 FROM numbers;
    INSERT INTO stock_log (product_id, amount, best_before_date, purchased_date, stock_id, transaction_type, transaction_id, location_id, user_id)
    SELECT 23, amount, best_before_date, purchased_date, stock_id, 'purchase', stock_id, 3, 1 FROM stock WHERE product_id = 23";
const JOURNAL: &str = "INSERT INTO stock_log (product_id, amount, best_before_date, purchased_date, used_date, stock_id, transaction_type, transaction_id, location_id, user_id)
    SELECT 23, 1 - 2 * (n % 2 = 0), date('now', (n + 1) / 2 || ' days'), date('now'), date('now'), 's' || ((n + 1) / 2), iif(n % 2, 'purchase', 'consume'), 't' || n, 3, 1 FROM numbers";
const PHOTOS: &str = "INSERT INTO recipes (name, description)
    SELECT 'Dish ' || n, '<img src=\"data:image/png;base64,' || hex(zeroblob(150000)) || '\">' FROM numbers";

const JOBS: [Job; 7] = [
    Job {
        name: "Entries of one product: undo the oldest",
        usual: 300,
        scene: ENTRIES,
        call: |_| ("undo", json!({"handle": "stock:27"})),
    },
    Job {
        name: "Entries of one product: use half",
        usual: 300,
        scene: ENTRIES,
        call: |size| ("stock_consume", json!({"product": "Rice", "amount": size, "dry_run": true})),
    },
    Job {
        name: "Journal of one product: undo its first use",
        usual: 2_000,
        scene: JOURNAL,
        call: |_| ("undo", json!({"handle": "stock:28"})),
    },
    Job {
        name: "Journal of one product: look it up",
        usual: 2_000,
        scene: JOURNAL,
        call: |_| ("product_get", json!({"product": "Rice"})),
    },
    Job {
        name: "Characters of a note",
        usual: 9_999,
        scene: "SELECT 1",
        call: |size| ("shopping_add", json!({"product": "Rice", "note": "<a@".repeat(size / 3)})),
    },
    Job {
        name: "Characters of instructions",
        usual: 9_999,
        scene: "SELECT 1",
        call: |size| {
            (
                "recipe_save",
                json!({"recipe": "Pizza", "instructions": "Stir it. ".repeat(size / 9)}),
            )
        },
    },
    Job {
        name: "Recipes with a 300 KB photo: list them",
        usual: 10,
        scene: PHOTOS,
        call: |_| ("recipe_list", json!({})),
    },
];

pub async fn run(options: Options) -> Result<()> {
    let binary = given_or_built(options.binary.as_deref(), true).await?;
    let container = Container::start().await?;
    let stage = live_stage(&container, &binary, false, Bus::BuiltIn).await?;
    println!("{}\n", container.live.describe());
    println!("| Job | Size | CPU, ms | Peak memory, MB | Slowest ping, ms | Notices of progress |");
    println!("| --- | --- | --- | --- | --- | --- |");
    for job in JOBS {
        let mut columns = Vec::new();
        for size in [job.usual, 10 * job.usual] {
            container.live.reset().await?;
            let numbers = format!(
                "WITH RECURSIVE numbers(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < {size})"
            );
            container.live.bulk_sql(&format!("{numbers} {};", job.scene)).await?;
            columns.push(measure(&stage, &job, size).await.context(job.name)?);
        }
        let pairs = columns[0]
            .iter()
            .zip(&columns[1])
            .map(|(usual, large)| format!("{usual:.0} and {large:.0}"));
        println!("| {} | {} |", job.name, Vec::from_iter(pairs).join(" | "));
    }
    stage.strike().await
}

async fn measure(stage: &Stage, job: &Job, size: usize) -> Result<[f64; 5]> {
    let (tool, mut arguments) = (job.call)(size);
    stage.complete_handle(&mut arguments).await?;
    let mut server = stage.serve().await?;
    server.asks_for_progress = true;
    server.tools().await?;
    let (before, mut slowest) = (cpu_time(&server)?, Duration::ZERO);
    let id = server.send_call(tool, &arguments).await?;
    let reply = loop {
        if let Ok(reply) = tokio::time::timeout(PING_EVERY, server.reply(id)).await {
            break reply?;
        }
        let sent = Instant::now();
        server.request("ping", json!({})).await?;
        slowest = slowest.max(sent.elapsed());
    };
    let answer = stage.answer_in(&reply)?;
    ensure!(answer.get("code").is_none(), "{answer}");
    let (cpu, peak) = (cpu_time(&server)? - before, server.megabytes("VmHWM")?);
    Ok([size as f64, cpu, peak, slowest.as_secs_f64() * 1000.0, server.progress.len() as f64])
}

/// In milliseconds, of all its threads, so that Grocy's own time does not count.
fn cpu_time(server: &Server) -> Result<f64> {
    let threads = std::fs::read_dir(format!("/proc/{}/task", server.id()?))?;
    let of_thread = |thread: std::io::Result<std::fs::DirEntry>| {
        let figures = std::fs::read_to_string(thread?.path().join("schedstat"))?;
        Ok(figures.split(' ').next().context("no figure")?.parse::<f64>()? / 1e6)
    };
    threads.map(of_thread).sum()
}
