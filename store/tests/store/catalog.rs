use breakeven_store::{CATALOG, ErrorKind, Write};
use serde_json::json;

use crate::support::{Fixture, HOTELS, HOTELS_RULE};

on_both!(
    the_hotels_example_matches,
    every_format_says_the_same,
    subclasses_count,
    values_compare_by_their_kind,
    blank_nodes_keep_their_ids,
    public_files_load_or_are_refused_for_their_cause,
);

async fn the_hotels_example_matches(fixture: Fixture) {
    fixture.put("hotels", HOTELS).await;
    let part = ["http://example.org/doc.rdf#part"];
    for rule in [
        HOTELS_RULE,
        "SEARCH <http://example.org/mdv#Partition> p REGISTER p WHERE 1e3<p.<http://example.org/mdv#cardinality>",
        "search http://example.org/mdv#Partition p register p where p.http://example.org/mdv#theme.themeName contains \"tel\"",
        "search Theme t, Partition p register p where p.theme = t and (t.themeName = 'Bars' or t.themeName != 'Inns')",
        "search Theme t, Partition p register p where t = p.theme and t.themeName = 'Hotels'",
        "search Resource r register r where r.theme = <http://example.org/doc.rdf#theme>",
    ] {
        assert_eq!(fixture.search(rule).await, part, "{rule}");
    }
    for rule in [
        &HOTELS_RULE.replace("1000", "10000"),
        "search <http://example.org/other#Partition> p register p",
        "search Partition p register p where p.<http://example.org/other#cardinality> > 0",
        "search Partition p register p where p.type != 'table'",
    ] {
        assert!(fixture.search(rule).await.is_empty(), "{rule}");
    }
    let details = fixture.store.catalog().await.unwrap().details("http://example.org/doc.rdf#theme").await.unwrap();
    assert_eq!(
        json!(details),
        json!({
            "resource": {
                "id": "http://example.org/doc.rdf#theme",
                "classes": ["http://example.org/mdv#Theme"],
                "properties": {"themeName": ["Hotels"]},
                "iris": {"themeName": "http://example.org/mdv#themeName"},
            },
            "sources": ["catalog/hotels"],
            "referenced_by": part,
        })
    );
}

async fn every_format_says_the_same(fixture: Fixture) {
    let turtle = "@prefix : <http://example.org/mdv#> .\r\n<#part> a :Partition ; :cardinality 2000 ; :theme [ :themeName \"Hotels\"@en ] .";
    let plain = json!({"id": "doc#part", "class": "Partition", "cardinality": 2000, "theme": {"themeName": "Hotels"}});
    let xml = HOTELS.replace("xml:base=\"http://example.org/doc.rdf\"", "").replace("2000", "\n  2000\n");
    for (body, media_type) in [
        (format!("\u{feff}{turtle}"), "text/turtle"),
        (format!("\u{feff}{xml}"), "application/rdf+xml"),
        (plain.to_string(), "application/json"),
        (json!([plain]).to_string(), "application/json"),
        (json!({"resources": [plain]}).to_string(), "application/json"),
    ] {
        fixture.store.write_one(Write::put(CATALOG, "doc", "application/rdf+xml", &*body)).await.unwrap();
        assert_eq!(fixture.search(HOTELS_RULE).await, ["doc#part"], "{body}");
        assert_eq!(fixture.store.get(CATALOG, "doc").await.unwrap().content_type, media_type);
    }
}

async fn subclasses_count(fixture: Fixture) {
    fixture.put("orders", json!({"class": "Table"})).await;
    fixture.subscribe("s", "search Asset a register a", false).await;
    fixture.put("tables", json!({"id": "Table", "subclass_of": "DataSet"})).await;
    fixture.put("assets", "<DataSet> <http://www.w3.org/2000/01/rdf-schema#subClassOf> <Asset>, <Table> .").await;
    let classes = fixture.store.catalog().await.unwrap().classes().await.unwrap();
    let counts: Vec<_> = classes.iter().map(|class| (&*class.name, class.resources)).collect();
    assert_eq!(counts, [("Asset", 1), ("DataSet", 1), ("Table", 1)]);
    fixture.delete("tables").await;
    assert_eq!(fixture.story("s", 0).await, ["1 added orders", "2 removed orders"]);
}

async fn values_compare_by_their_kind(fixture: Fixture) {
    let long: String = (0..5000).map(|number| number.to_string()).collect();
    let values =
        [json!("1e3"), json!(9007199254740993u64), json!("2024-05-01"), json!("Zürich's"), json!(true), json!(long)];
    let resources: Vec<_> =
        values.iter().enumerate().map(|(id, value)| json!({"id": id, "the value": value})).collect();
    fixture.put("values", json!(resources)).await;
    for (condition, expected) in [
        ("= '1000.0'", &["0"][..]),
        ("= 9007199254740992", &[]),
        ("= 9007199254740993", &["1"]),
        ("> 999", &["0", "1"]),
        (">= '2024-01-01'", &["2", "3", "4"]),
        ("< 'a'", &["2", "3", "5"]),
        ("contains 'ürich''s'", &["3"]),
        ("contains '%'", &[]),
        ("contains '49984999'", &["5"]),
        ("= TRUE", &["4"]),
        (&format!("= '{long}'"), &["5"]),
        (&format!("= '{long}0'"), &[]),
    ] {
        let rule = format!("search Resource r register r where r.'the value' {condition}");
        assert_eq!(fixture.search(&rule).await, expected, "{condition}");
    }
}

async fn blank_nodes_keep_their_ids(fixture: Fixture) {
    let table = |name: &str, rows: u32| format!("<{name}> a <Table> ; <statistics> [ <latest> [ <rows> {rows} ] ] .");
    fixture.put("doc", table("b", 1)).await;
    fixture.subscribe("s", "search Table t register t", false).await;
    fixture.put("doc", table("a", 1) + &table("b", 1)).await;
    fixture.put("doc", table("a", 1) + &table("b", 2)).await;
    assert_eq!(fixture.story("s", 0).await, ["1 added b", "2 added a", "3 changed b"]);
}

#[tokio::test]
async fn a_bad_document_is_refused_with_its_place_and_changes_nothing() {
    let fixture = Fixture::sqlite().await;
    fixture.put("doc", HOTELS).await;
    let entities: String = (1..30).map(|level| format!("<!ENTITY e{level} \"&e{0};&e{0};\">", level - 1)).collect();
    for (body, cause) in [
        (HOTELS[..HOTELS.find("<theme>").unwrap()].to_owned(), "RDF/XML: it ends inside an element at line 6"),
        (HOTELS.replace("</Theme>", "</Topic>"), "at line 9"),
        (HOTELS.replace("rdf:ID=\"theme\"", "rdf:ID=\"a theme\""), "at line 7"),
        (format!("<!DOCTYPE r [<!ENTITY e0 \"x\">{entities}]><r/>"), "entities expand too far"),
        ("<a> <b> <c> .\n<a> x:b <c> .".to_owned(), "at line 2, column 5"),
        ("{\"id\": \"a\",\n}".to_owned(), "JSON: trailing comma at line 2"),
        (json!([{"id": "a"}, {"class": 3}]).to_string(), "`[1].class` must be the name of a class"),
        (json!({"id": "a\nb", "rows": 1}).to_string(), "no control character"),
        (json!({"@context": {}, "@id": "a"}).to_string(), "`@context` is JSON-LD"),
        (" \n".to_owned(), "empty"),
    ] {
        let error = fixture.try_put("doc", &body).await.unwrap_err();
        assert!(error.kind == ErrorKind::InvalidMetadata && error.message.contains(cause), "{body}: {error}");
    }
    assert_eq!(fixture.search(HOTELS_RULE).await.len(), 1);
}

async fn public_files_load_or_are_refused_for_their_cause(fixture: Fixture) {
    let Some(folder) = std::env::var_os("BREAKEVEN_PUBLIC_DATA") else { return };
    let read = |name: &str| std::fs::read_to_string(std::path::Path::new(&folder).join("rdf").join(name)).unwrap();
    for (name, rule) in [
        ("dcat-ap-series-ordered.ttl", "search Dataset d register d"),
        ("frappe-void-turtle-named-rdf.rdf", "search Dataset d register d where d.publisher.name contains 'Milano'"),
        ("geodcat-data-service.rdf", "search DataService s register s"),
        ("geodcat-dataset.rdf", "search Dataset d register d"),
        ("geodcat-dataset.ttl", "search Dataset d register d"),
        ("void-pubchem.ttl", "search Resource r register r where r.propertyPartition.property contains 'http'"),
    ] {
        fixture.put("public", read(name)).await;
        assert!(!fixture.search(rule).await.is_empty(), "{name}");
    }
    let error = fixture.try_put("public", read("dcat-ap-series-api.ttl")).await.unwrap_err();
    assert_eq!(error.position.unwrap().0, 20, "{error}");
}
