use std::cell::Cell;

use breakeven_store::{Cache, Document, Error, ErrorKind, Options, Store, Write, redact};
use serde_json::json;

use crate::support::{Fixture, HOTELS, HOTELS_RULE};

on_both!(
    a_stale_editor_is_refused,
    a_failed_step_undoes_the_others,
    seeding_happens_once,
    a_cache_follows_another_server,
    described_documents_appear_in_the_catalog,
);

fn put(name: &str, body: &str) -> Write {
    Write::put("models", name, "application/yaml", body)
}

async fn a_stale_editor_is_refused(Fixture { ref store, .. }: Fixture) {
    let first = store.write_one(put("m", "one").if_absent()).await.unwrap();
    let second = store.write_one(put("m", "two\0").if_match(Some(&format!("\"x\", W/{}", first.etag)))).await.unwrap();
    assert!(first.created && !second.created);
    for refused in [
        put("m", "three").if_match(Some(&first.etag)),
        put("m", "three").if_absent(),
        put("other", "three").if_match(Some("*")),
        Write::delete("models", "m").if_match(Some(&first.etag)),
    ] {
        assert_eq!(store.write_one(refused).await.unwrap_err().kind, ErrorKind::PreconditionFailed);
    }
    let document = store.get("models", "m").await.unwrap();
    assert_eq!((&document.body[..], &document.etag), (&b"two\0"[..], &second.etag));
    let listed = store.list("models").await.unwrap();
    assert_eq!((listed.len(), listed[0].bytes, &listed[0].etag), (1, 4, &second.etag));
    assert_eq!(store.write_one(put("a\nb", "")).await.unwrap_err().kind, ErrorKind::InvalidArgument);
    assert_eq!(store.get("models", "a\0b").await.unwrap_err().kind, ErrorKind::InvalidArgument);
}

async fn a_failed_step_undoes_the_others(Fixture { ref store, .. }: Fixture) {
    let error = store.write(vec![put("m", "one"), Write::delete("models", "absent")]).await.unwrap_err();
    assert_eq!(error.kind, ErrorKind::NotFound);
    assert!(store.list("models").await.unwrap().is_empty());
}

async fn seeding_happens_once(Fixture { ref store, .. }: Fixture) {
    assert!(!store.is_seeded().await.unwrap());
    store.seed(vec![put("m", "one")]).await.unwrap();
    store.write_one(Write::delete("models", "m")).await.unwrap();
    store.seed(vec![put("m", "one")]).await.unwrap();
    assert!(store.is_seeded().await.unwrap() && store.find("models", "m").await.unwrap().is_none());
}

async fn a_cache_follows_another_server(writer: Fixture) {
    let reader = writer.reopen(Options::default()).await;
    let (cache, parses) = (Cache::new("models"), Cell::new(0));
    let parse = |document: Document| {
        parses.set(parses.get() + 1);
        std::future::ready(Ok::<_, Error>(document.body))
    };
    for round in 0..10 {
        writer.store.write_one(put("m", &round.to_string())).await.unwrap();
        assert_eq!(*cache.get(&reader.store, "m", parse).await.unwrap(), round.to_string().into_bytes());
        writer.store.write_one(put("other", &round.to_string())).await.unwrap();
        cache.get(&reader.store, "m", parse).await.unwrap();
    }
    assert_eq!(parses.get(), 10);
    writer.store.write_one(Write::delete("models", "m")).await.unwrap();
    assert_eq!(cache.get(&reader.store, "m", parse).await.unwrap_err().kind, ErrorKind::NotFound);
}

async fn described_documents_appear_in_the_catalog(fixture: Fixture) {
    let describe = |_: &str, name: &str, body: &[u8]| Some(json!({"id": name, "class": "Model", "bytes": body.len()}));
    let fixture = fixture.reopen(Options { describe, ..Options::default() }).await;
    fixture.subscribe("s", "search Model m register m where m.bytes > 3", false).await;
    for write in [put("m", "one"), put("m", "three"), Write::delete("models", "m")] {
        fixture.store.write_one(write).await.unwrap();
    }
    assert_eq!(fixture.story("s", 0).await, ["1 added m", "2 removed m"]);
}

#[tokio::test]
async fn no_error_shows_a_password() {
    let folder = tempfile::tempdir().unwrap();
    let socket = format!("host={}", folder.path().display());
    for url in [
        format!("postgres://user:sesame@localhost/db?{socket}"),
        format!("postgres://user@localhost/db?{socket}&password=sesame"),
        format!("postgres://user@localhost/db?{socket}&password=open@sesame"),
        "postgres://user:open/sesame@localhost/db".to_owned(),
        "postgres://user:open#sesame@localhost/db".to_owned(),
        "mysql://user:sesame@localhost/db".to_owned(),
        "host=localhost password=sesame".to_owned(),
    ] {
        let error = Store::open(&url, Options::default()).await.err().unwrap();
        assert!(!format!("{error:?}").contains("sesame"), "{error}");
    }
    assert_eq!(
        redact("postgres://user:sesame@db.example:5432/main?sslmode=require"),
        "postgres://db.example:5432/main"
    );
}

#[tokio::test]
async fn a_newer_store_is_refused() {
    let fixture = Fixture::postgres().await;
    crate::postgres::psql(&fixture.url, "INSERT INTO breakeven_migrations VALUES (999)");
    let error = Store::open(&fixture.url, Options::default()).await.err().unwrap();
    assert!(error.message.contains("version 999"), "{error}");
}

#[tokio::test]
async fn a_copy_goes_on_where_the_original_was() {
    let (source, target) = (Fixture::sqlite().await, Fixture::postgres().await);
    let etag = source.store.write_one(put("m", "")).await.unwrap().etag;
    source.subscribe("s", HOTELS_RULE, false).await;
    source.put("hotels", HOTELS).await;
    assert_eq!(source.store.copy_into(&target.store).await.unwrap(), (2, 1));
    assert_eq!(target.store.get("models", "m").await.unwrap().etag, etag);
    assert_eq!(target.changes("s", 0).await, source.changes("s", 0).await);
    target.put("hotels", HOTELS.replace("2000", "999")).await;
    target.put("hotels", HOTELS).await;
    let part = "http://example.org/doc.rdf#part";
    assert_eq!(target.story("s", 1).await, [format!("2 removed {part}"), format!("3 added {part}")]);
    assert_eq!(source.store.copy_into(&target.store).await.unwrap_err().kind, ErrorKind::PreconditionFailed);
}
