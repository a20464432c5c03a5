use breakeven_store::{CATALOG, FeedKind, Options, Result, Rule, Store, Subscription, Write};
use serde_json::Value;

pub const HOTELS: &str = include_str!("../../../samples/examples/hotels.rdf");
pub const HOTELS_RULE: &str =
    "search Partition p register p where p.cardinality > '1000' and p.theme.themeName = 'Hotels'";

pub struct Fixture {
    pub url: String,
    pub store: Store,
    _folder: Option<tempfile::TempDir>,
}

impl Fixture {
    pub async fn sqlite() -> Self {
        let folder = tempfile::tempdir().unwrap();
        Self::open(format!("sqlite://{}/new folder/store 100%.db", folder.path().display()), Some(folder)).await
    }

    pub async fn postgres() -> Self {
        Self::open(crate::postgres::new_database(), None).await
    }

    async fn open(url: String, folder: Option<tempfile::TempDir>) -> Self {
        Self { store: Store::open(&url, Options::default()).await.unwrap(), url, _folder: folder }
    }

    /// The same database, as another server has it.
    pub async fn reopen(&self, options: Options) -> Self {
        Self { store: Store::open(&self.url, options).await.unwrap(), url: self.url.clone(), _folder: None }
    }

    pub async fn try_put(&self, name: &str, body: impl ToString) -> Result<()> {
        self.store.write_one(Write::put(CATALOG, name, "", body.to_string())).await.map(drop)
    }

    pub async fn put(&self, name: &str, body: impl ToString) {
        self.try_put(name, body).await.unwrap();
    }

    pub async fn delete(&self, name: &str) {
        self.store.write_one(Write::delete(CATALOG, name)).await.unwrap();
    }

    pub async fn search(&self, rule: &str) -> Vec<String> {
        let parsed = Rule::parse(rule).unwrap_or_else(|error| panic!("{rule}: {error}"));
        self.store.catalog().await.unwrap().search(&parsed).await.unwrap()
    }

    pub async fn subscribe(&self, name: &str, rule: &str, with_references: bool) {
        let (name, definition, rule) = (name.to_owned(), rule.to_owned(), Rule::parse(rule).unwrap());
        let subscription = Subscription { name, definition, rule, with_references, ..Subscription::default() };
        self.store.subscribe(vec![subscription]).await.unwrap();
    }

    pub async fn changes(&self, name: &str, after: i64) -> Vec<Value> {
        let page = self.store.changes(FeedKind::Subscription, name, after, 10_000).await.unwrap();
        page.changes.iter().map(|change| serde_json::from_str(&change.json).unwrap()).collect()
    }

    /// Each change as `REVISION TYPE ID`.
    pub async fn story(&self, name: &str, after: i64) -> Vec<String> {
        let line = |change: &Value| format!("{} {} {}", change["revision"], change["type"], change["resource"]["id"]);
        self.changes(name, after).await.iter().map(|change| line(change).replace('"', "")).collect()
    }
}
