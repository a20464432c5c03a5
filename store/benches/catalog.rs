//! Times loading, searching and changing a catalog of 5,000 and then 50,000 data sets, with subscriptions on them.
//!
//! `cargo bench --bench catalog [-- URL]` takes an empty store; the default is SQLite in a temporary folder.

use std::time::Instant;

use breakeven_store::{CATALOG, Options, Result, Rule, Store, Subscription, Write};
use serde_json::{Value, json};

const SEARCHES: [(&str, &str); 4] = [
    ("by a path", "search DataSet d register d where d.rows > 1000 and d.theme.themeName = 'theme 7'"),
    ("by a join", "search DataSet d, Theme t register d where d.theme = t and t.themeName = 'theme 7'"),
    ("by a self-join", "search DataSet a, DataSet b register a where a.rows = b.columns and a != b"),
    ("by text", "search DataSet d register d where d.title contains 'number 123'"),
];

fn put(name: &str, body: Value) -> Write {
    Write::put(CATALOG, name, "application/json", body.to_string())
}

fn data_set(id: &str, number: usize) -> Value {
    json!({"id": id, "class": "Table", "rows": number, "columns": number % 50, "title": format!("number {number}"),
           "theme": {"id": format!("theme-{}", number % 100)}})
}

async fn timed<T>(label: &str, work: impl Future<Output = Result<T>>) -> Result<()> {
    let start = Instant::now();
    work.await?;
    println!("  {label}: {:.1} ms", start.elapsed().as_secs_f64() * 1e3);
    Ok(())
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let url = std::env::args().find(|argument| argument.contains("://"));
    let store =
        Store::open(&url.unwrap_or(format!("sqlite://{}/store.db", folder.path().display())), Options::default())
            .await?;
    let theme = |number: usize| json!({"id": format!("theme-{number}"), "class": "Theme", "themeName": format!("theme {number}")});
    store.write_one(put("classes", json!({"id": "Table", "subclass_of": "DataSet"}))).await?;
    store.write_one(put("themes", (0..100).map(theme).collect())).await?;
    for (index, (name, rule)) in SEARCHES.into_iter().enumerate() {
        let (name, definition, rule) = (name.to_owned(), rule.to_owned(), Rule::parse(rule)?);
        store
            .subscribe(vec![Subscription { name, definition, rule, with_references: index == 0, ..Default::default() }])
            .await?;
    }
    for count in [5_000, 50_000] {
        println!("{count} data sets");
        let document = (0..count).map(|number| data_set(&format!("set-{number}"), number)).collect();
        timed("loading them as one document", store.write_one(put("all", document))).await?;
        for (name, rule) in SEARCHES {
            timed(&format!("a search {name}"), async { store.catalog().await?.search(&Rule::parse(rule)?).await })
                .await?;
        }
        timed("adding a data set", store.write_one(put("one", data_set("one", 2007)))).await?;
        timed("changing it", store.write_one(put("one", data_set("one", 3007)))).await?;
        timed("changing a theme", store.write_one(put("note", json!({"id": "theme-7", "note": count})))).await?;
        timed("listing the classes", async { store.catalog().await?.classes().await }).await?;
        timed("deleting the data sets", store.write(["one", "all"].map(|name| Write::delete(CATALOG, name)).into()))
            .await?;
    }
    Ok(())
}
