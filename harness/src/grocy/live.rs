//! A handle on the running container that can be passed to the processes of a test run.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::pin::Pin;
use std::sync::{Arc, Mutex, OnceLock};

use anyhow::{Context, Result, bail, ensure};
use bollard::container::LogOutput;
use bollard::exec::{CreateExecOptions, StartExecResults};
use futures_util::TryStreamExt;
use futures_util::stream::BoxStream;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tokio::io::{AsyncWrite, AsyncWriteExt};

use super::{Answer, Exchange, HOST, OWNER_KEY};

/// Opens the database for the statements that follow it.
const OPEN_DATABASE: &str = "$db = new PDO('sqlite:/config/data/grocy.db');";

#[derive(Clone, Serialize, Deserialize)]
pub struct Live {
    container: String,
    pub port: u16,
    pub image: String,
    pub version: String,
    pub zone: String,
    /// The Unix seconds in which its first rows were made.
    pub seeded: RangeInclusive<i64>,
    #[serde(skip)]
    http: OnceLock<reqwest::Client>,
    #[serde(skip)]
    memo: Option<Arc<Mutex<Memo>>>,
}

/// Grocy's answers to reads, by key and path, until a write that could change them.
#[derive(Default)]
struct Memo {
    answers: BTreeMap<(String, String), Answer>,
    writes: usize,
}

impl Memo {
    /// Neither Grocy's code for a booking nor a trigger of the stock writes to these.
    const UNTOUCHED_BY_BOOKINGS: [&str; 10] = [
        "/objects/products",
        "/objects/product_groups",
        "/objects/product_barcodes",
        "/objects/locations",
        "/objects/shopping_locations",
        "/objects/quantity_units",
        "/objects/quantity_unit_conversions",
        "/objects/userfields",
        "/objects/recipes_pos",
        "/objects/recipes_nestings",
    ];

    fn forget_for(&mut self, write: &str) {
        let is_booking = ["/stock/", "/chores/"].iter().any(|it| write.starts_with(it))
            && !write.contains("/merge/");
        self.writes += 1;
        self.answers.retain(|(_, read), _| match read.split('?').next().unwrap_or_default() {
            "/system/config" | "/user/settings" => is_booking || write.starts_with("/objects/"),
            route => is_booking && Self::UNTOUCHED_BY_BOOKINGS.contains(&route),
        });
    }
}

/// One PHP process that keeps the database open, and so answers without a request's start-up.
/// It ends when this is dropped, and must not be asked after a reset.
pub struct Watch {
    input: Pin<Box<dyn AsyncWrite + Send>>,
    output: BoxStream<'static, Result<LogOutput, bollard::errors::Error>>,
}

impl Watch {
    /// As [`Live::select`], but leaves out each query whose rows are those that it gave last time.
    pub async fn changes(&mut self, queries: &Value) -> Result<Value> {
        self.input.write_all(format!("{queries}\n").as_bytes()).await?;
        self.input.flush().await?;
        let mut line = Vec::new();
        while !line.ends_with(b"}\n") {
            let chunk = self.output.try_next().await?;
            let ended = || format!("PHP ended: {}", String::from_utf8_lossy(&line));
            line.extend_from_slice(&chunk.with_context(ended)?.into_bytes());
        }
        Ok(serde_json::from_slice(&line)?)
    }
}

impl Live {
    pub fn new(container: &str, port: u16, image: &str, zone: &str) -> Self {
        Self {
            container: container.into(),
            port,
            image: image.into(),
            version: String::new(),
            zone: zone.into(),
            seeded: 0..=0,
            http: OnceLock::new(),
            memo: None,
        }
    }

    /// Spares Grocy the reads that it has answered already. Only for a Grocy that no other process writes to.
    pub fn remember_reads(&mut self) {
        self.memo = Some(Arc::default());
    }

    pub fn describe(&self) -> String {
        format!("Grocy {} in the image {}", self.version, self.image)
    }

    fn request(&self, method: &str, path: &str) -> Result<reqwest::RequestBuilder> {
        let plain = || {
            reqwest::Client::builder()
                .no_proxy()
                .tls_certs_only([])
                .redirect(reqwest::redirect::Policy::none())
                .pool_max_idle_per_host(0)
                .build()
        };
        let http = self.http.get_or_init(|| plain().expect("a plain HTTP client"));
        Ok(http
            .request(method.parse()?, format!("http://127.0.0.1:{}{path}", self.port))
            .header("Host", HOST))
    }

    /// Where the root redirects to.
    pub async fn visit_root(&self) -> Option<String> {
        let response = self.request("GET", "/").ok()?.send().await.ok()?;
        Some(response.headers().get("location")?.to_str().ok()?.to_owned())
    }

    /// One of Grocy's pages, as its first user sees it.
    pub async fn page(&self, path: &str) -> Result<String> {
        self.sql("INSERT OR IGNORE INTO sessions (session_key, user_id, expires) VALUES ('harness', 1, '2999-12-31')").await?;
        let response = self.request("GET", path)?.header("Cookie", "grocy_session=harness");
        let response = response.send().await?;
        ensure!(response.status() == 200, "{path} answers {}", response.status());
        Ok(response.text().await?)
    }

    /// Overrides a setting of Grocy's config file until the next reset.
    pub async fn configure(&self, setting: &str, value: &str) -> Result<()> {
        let script = r#"mkdir -p "$0" && printf %s "$2" > "$0/$1.txt""#;
        self.exec(&["sh", "-c", script, "/config/data/settingoverrides", setting, value])
            .await
            .map(drop)
    }

    pub async fn send(&self, exchange: &Exchange) -> Result<Answer> {
        let Some(memo) = &self.memo else { return self.send_to_grocy(exchange).await };
        let (memo, read) = (|| memo.lock().unwrap(), (exchange.key.clone(), exchange.path.clone()));
        if let Some(answer) = memo().answers.get(&read).filter(|_| !exchange.is_write()) {
            return Ok(answer.clone());
        }
        let writes = memo().writes;
        let answer = self.send_to_grocy(exchange).await;
        let mut memo = memo();
        match &answer {
            _ if exchange.is_write() => memo.forget_for(&exchange.path),
            Ok(answer) if memo.writes == writes && !exchange.path.starts_with("/system/time") => {
                memo.answers.insert(read, answer.clone());
            }
            _ => {}
        }
        answer
    }

    async fn send_to_grocy(&self, exchange: &Exchange) -> Result<Answer> {
        let mut request = self
            .request(&exchange.method, &format!("/api{}", exchange.path))?
            .header("GROCY-API-KEY", &exchange.key);
        if let Some(content_type) = &exchange.content_type {
            request = request.header("Content-Type", content_type).body(exchange.body.clone());
        }
        let response = request.send().await?;
        let kept = ["content-type", "content-disposition", "location"].into_iter();
        let headers = kept
            .filter_map(|name| {
                Some((
                    name.to_owned(),
                    String::from_utf8_lossy(response.headers().get(name)?.as_bytes()).into_owned(),
                ))
            })
            .collect();
        Ok(Answer {
            status: response.status().as_u16(),
            headers,
            body: response.bytes().await?.to_vec(),
        })
    }

    pub async fn api(&self, method: &str, path: &str, body: Option<Value>) -> Result<Value> {
        self.send(&Exchange::new(method, path, OWNER_KEY, body))
            .await?
            .json()
            .map_err(|error| error.context(format!("{method} {path}")))
    }

    async fn exec(&self, command: &[&str]) -> Result<String> {
        self.memo.iter().for_each(|memo| memo.lock().unwrap().forget_for("anything"));
        let docker = super::container::docker().await?;
        let options = CreateExecOptions {
            cmd: Some(command.to_vec()),
            attach_stdout: Some(true),
            attach_stderr: Some(true),
            ..Default::default()
        };
        let id = docker.create_exec(&self.container, options).await?.id;
        let StartExecResults::Attached { output, .. } = docker.start_exec(&id, None).await? else {
            bail!("Docker did not attach")
        };
        let text: String = output.map_ok(|chunk| chunk.to_string()).try_collect().await?;
        let status = crate::eventually("the command to end", async || {
            docker.inspect_exec(&id).await.ok()?.exit_code
        })
        .await?;
        ensure!(status == 0, "a command in the container failed: {text}");
        Ok(text)
    }

    async fn php(&self, code: &str, argument: &str) -> Result<String> {
        self.exec(&[
            "php",
            "-d",
            "display_errors=1",
            "-r",
            &format!("{OPEN_DATABASE} {code}"),
            "--",
            argument,
        ])
        .await
    }

    /// Grocy's own words for these English ones, by locale: the singular, or the English where it has none.
    pub async fn translations(&self, words: &[&str]) -> Result<BTreeMap<String, Vec<String>>> {
        let code = r#"foreach (glob('/app/www/localization/*/demo_data.po') as $file)
                foreach (json_decode($argv[1]) as $word)
                    $all[basename(dirname($file))][] =
                        preg_match("/^msgid \"$word\"\n(?:msgid_plural.*\n)?msgstr\S* \"(.+)\"/m", file_get_contents($file), $found)
                            ? $found[1] : $word;
            echo json_encode($all);"#;
        Ok(serde_json::from_str(&self.php(code, &serde_json::to_string(words)?).await?)?)
    }

    /// For states that Grocy's API refuses to make, but that real databases are in.
    pub async fn sql(&self, statements: &str) -> Result<()> {
        self.php("$db->exec($argv[1]);", statements).await.map(drop)
    }

    /// Takes an object of queries, and gives each one's rows under the same name.
    pub async fn select(&self, queries: &Value) -> Result<Value> {
        let code = "$rows = fn($sql) => $db->query($sql)->fetchAll(PDO::FETCH_ASSOC);
            echo json_encode(array_map($rows, json_decode($argv[1], true)));";
        Ok(serde_json::from_str(&self.php(code, &queries.to_string()).await?)?)
    }

    pub async fn watch(&self) -> Result<Watch> {
        let code = r#"while ($line = fgets(STDIN)) {
                $changes = [];
                foreach (json_decode($line, true) as $name => $sql) {
                    $query = $prepared[$sql] ??= $db->prepare($sql);
                    $query->execute();
                    $rows = $query->fetchAll(PDO::FETCH_ASSOC);
                    if ($rows !== ($last[$name] ?? null)) $changes[$name] = $last[$name] = $rows;
                }
                echo json_encode((object) $changes), "\n";
            }"#;
        let (docker, code) = (super::container::docker().await?, format!("{OPEN_DATABASE} {code}"));
        let options = CreateExecOptions {
            cmd: Some(vec!["php", "-d", "display_errors=1", "-r", &code]),
            attach_stdin: Some(true),
            attach_stdout: Some(true),
            ..Default::default()
        };
        let id = docker.create_exec(&self.container, options).await?.id;
        match docker.start_exec(&id, None).await? {
            StartExecResults::Attached { input, output } => Ok(Watch { input, output }),
            StartExecResults::Detached => bail!("Docker did not attach"),
        }
    }

    /// Grocy's triggers recompute their caches for every row, which takes hours for a large load.
    pub async fn bulk_sql(&self, statements: &str) -> Result<()> {
        let code = r#"$triggers = $db->query("SELECT name, sql FROM sqlite_master WHERE type = 'trigger'")->fetchAll();
            $db->beginTransaction();
            foreach ($triggers as $trigger) $db->exec("DROP TRIGGER $trigger[name]");
            $db->exec($argv[1]);
            foreach ($triggers as $trigger) $db->exec($trigger['sql']);
            $db->commit();"#;
        self.php(code, statements).await.map(drop)
    }

    /// A hash of all household data and files, without what differs between two runs of one story.
    pub async fn digest(&self) -> Result<String> {
        self.digest_without("").await
    }

    async fn digest_without(&self, tables: &str) -> Result<String> {
        let code = r#"$hash = hash_init('md5');
            foreach ($db->query("SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'cache%'
                    AND name NOT IN ('api_keys', 'sqlite_sequence'$argv[1]) ORDER BY name")->fetchAll() as [$table])
                foreach ($db->query("SELECT * FROM $table", PDO::FETCH_ASSOC) as $row)
                    foreach ($row as $column => $value)
                        if (!preg_match('/timestamp|tracked_time|^(stock|transaction|correlation)_id$/', $column))
                            hash_update($hash, "$table.$column=$value;");
            foreach (glob('/config/data/storage/*/*') as $file) hash_update($hash, $file . md5_file($file));
            echo hash_final($hash);"#;
        self.php(code, tables).await
    }

    async fn text_of(&self, query: &str) -> Result<String> {
        let code =
            "foreach ($db->query($argv[1], PDO::FETCH_NUM) as $row) echo implode(' ', $row), ';';";
        self.php(code, query).await
    }

    /// A product's spending, average price and spoil rate, as Grocy's own pages show them.
    pub async fn figures(&self, product: &str) -> Result<String> {
        self.text_of(&format!(
            "SELECT (SELECT round(total(amount * price), 4) FROM products_price_history WHERE product_id = p.id),
                round(ifnull(average_price, 0), 4), round(spoil_rate)
            FROM products p JOIN uihelper_product_details USING (id) WHERE name = '{product}'"
        ))
        .await
    }

    /// What a household can tell apart: its records, its stock however that is split into entries,
    /// and Grocy's figures, whichever journal rows led there.
    pub async fn outcome(&self) -> Result<String> {
        let stock = "SELECT product_id, location_id, best_before_date, purchased_date, price, open,
                shopping_location_id, note, round(sum(amount), 8) FROM stock GROUP BY 1, 2, 3, 4, 5, 6, 7, 8
            UNION ALL SELECT product_id, 'spent', '', purchased_date, price, '', shopping_location_id, '',
                round(sum(amount), 8) FROM products_price_history GROUP BY 1, 4, 5, 7
            UNION ALL SELECT product_id, 'used', '', '', '', spoiled, '', '', round(sum(amount), 8)
                FROM stock_log WHERE transaction_type = 'consume' AND undone = 0 GROUP BY 1, 6";
        Ok(self.digest_without(", 'stock', 'stock_log'").await? + &self.text_of(stock).await?)
    }

    pub async fn keep_as_seed(&self) -> Result<()> {
        self.exec(&["cp", "/config/data/grocy.db", "/config/seed.db"]).await.map(drop)
    }

    pub async fn reset(&self) -> Result<()> {
        // Overwriting, unlike copying, keeps the file's owner.
        self.exec(&[
            "sh",
            "-c",
            "cat /config/seed.db > /config/data/grocy.db && rm -rf /config/data/storage/* /config/data/settingoverrides/FEATURE_FLAG_* /config/data/settingoverrides/AUTH_CLASS.txt",
        ])
        .await
        .map(drop)
    }
}
