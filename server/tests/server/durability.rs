//! A full disk, and a kill in the middle of a write.
//!
//! Past a limit on the size of files, a write fails as on a full disk if SIGXFSZ is ignored, and is fatal if it is not.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::catalog::search;
use crate::harness::{Folder, Server, repository, sample};
use crate::shed::readings;
use crate::small::{self, words};

const FULL: &str = "trap '' XFSZ";
const KILLED: &str = "ulimit -c 0";

fn names(folder: &Folder) -> BTreeSet<String> {
    let entries = std::fs::read_dir(folder.path("")).unwrap();
    entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
}

#[test]
fn every_output_file_stays_whole() {
    let folder = small::folder();
    folder.write("runs.csv", std::fs::read(sample("measured/runs.csv")).unwrap());
    folder.write("spark.zstd", std::fs::read(repository().join("importers/tests/recorded/spark.zstd")).unwrap());
    folder.write("in.csv", readings(5000));
    let shed = "shed in.csv --attributes temp,humid --capacity 50%";
    folder.run(&words(&format!("{shed} --wire in.wire"))).success();
    for (script, prelude) in [("full.sh", FULL), ("killed.sh", KILLED)] {
        folder.write(script, format!("{prelude}; ulimit -f 1; breakeven \"$@\" || exit $?"));
    }
    for line in [
        "ask small.yaml -m model.yaml -o old.json",
        "sweep small.yaml -m model.yaml --resolution 50 -o old.csv",
        "sweep small.yaml -m model.yaml --resolution 50 -o old.parquet",
        "diagram small.yaml -m model.yaml --resolution 50 -o old.png",
        "report small.yaml -m model.yaml --resolution 50 -o old.html",
        "schema model -o old.json",
        "import spark.zstd -o old.jsonl",
        "import spark.zstd --force --process old.yaml",
        "normalize runs.csv -o old.parquet",
        "fit runs.csv -o old.yaml",
        &format!("{shed} --wire old.wire"),
        "shed --decode in.wire -o old.csv",
        "calibrate --only shed --systems model.yaml -o old.yaml",
    ] {
        let (arguments, output) = (words(line), line.rsplit(' ').next().unwrap());
        folder.write(output, "# the old content");
        let before = names(&folder);
        let refusal = folder.script("full.sh", &arguments).refusal();
        assert!(refusal.contains(output) && refusal.contains("File too large"), "{line}: {refusal}");
        assert_eq!(names(&folder), before, "{line}");
        assert!(folder.script("killed.sh", &arguments).code > 128, "{line}");
        assert_eq!(folder.read(output), "# the old content", "{line}");
    }

    // A half-written sample would be kept as the user's own.
    folder.script("full.sh", &words("samples -o copied")).refusal();
    assert!(folder.script("killed.sh", &words("samples -o copied")).code > 128);
    folder.run(&words("samples -o copied")).success();
    folder.write("same.sh", "breakeven samples -o fresh; diff -r -x '.breakeven-*' fresh copied");
    folder.script("same.sh", &[]).success();
}

#[test]
fn the_store_stays_whole() {
    const ITEMS: &str = "search Item i register i";
    let item = |id: u32| json!({"id": id, "class": "Item", "text": "x".repeat(2000)});
    let many = (1..=1500).map(item).collect::<Value>().to_string();
    for prelude in [FULL, KILLED] {
        let folder = Folder::new();
        let url = |name: &str| format!("sqlite://{}", folder.path(name).display());
        let mut server = Server::after(&format!("{prelude}; ulimit -f 8000"), &["--store", &url("store")]);
        server.put("subscriptions/items", &json!({"rule": ITEMS})).success();
        server.put("catalog/documents/items", &item(0)).success();
        if prelude == FULL {
            server.send("PUT", "catalog/documents/items", &[], &many).problem(503, "store_unavailable");
            server.put("catalog/documents/small", &json!({"fits": true})).success();
        } else {
            let _client = server.begin("PUT", "catalog/documents/items", "", &many, 0);
            assert_eq!(server.wait().code(), None);
        }

        server = Server::with(&["--store", &url("store")]);
        assert_eq!(server.get("catalog/documents/items").json(), item(0));
        assert_eq!(search(&server, ITEMS), ["0"]);
        assert_eq!(server.get("subscriptions/items").json()["revision"], 1);
        server.send("PUT", "catalog/documents/items", &[], &many).success();
        assert_eq!(server.get("subscriptions/items").json()["revision"], 1502);

        // A copy that broke off leaves its target unused.
        let copy = ["store", "copy", "--from", &url("store"), "--to", &url("copy")];
        server.terminate();
        server.wait();
        folder.write("limited.sh", format!("{prelude}; ulimit -f 2000; breakeven \"$@\" || exit $?"));
        assert_ne!(folder.script("limited.sh", &copy).code, 0);
        folder.run(&copy).success();
        assert_eq!(search(&Server::with(&["--store", &url("copy")]), ITEMS).len(), 1500);
    }
}
