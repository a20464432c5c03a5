//! Local nodes.

use serde_json::json;

use crate::balancer::Balancer;
use crate::catalog::search;
use crate::harness::{Folder, Server, eventually};

const ALL: &str = "search Resource r register r where r.title != ''";

fn holds(node: &Server, expected: &[&str]) {
    eventually(|| (search(node, ALL) == expected).then_some(()));
}

#[test]
fn a_node_caches_what_its_rules_select_through_an_outage() {
    let (folder, address) = (Folder::new(), Balancer::new());
    let store = |name: &str| format!("sqlite://{}", folder.path(name).display());
    let start_backbone = |name: &str| address.start(&["--store", &store(name), "--history", "5"]);
    let start_node = || Server::with(&["--upstream", &address.url, "--store", &store("node")]);
    let put = |server: &Server, name: &str, rows: u32| {
        server
            .put(
                &format!("catalog/documents/{name}"),
                &json!({"class": "Table", "title": name, "rows": rows, "theme": {"id": "theme"}}),
            )
            .success();
    };
    let (backbone, node) = (start_backbone("backbone"), start_node());
    backbone.get("upstream").problem(404, "not_found");
    let shared = json!([{"id": "Table", "subclass_of": "DataSet"}, {"id": "theme", "title": "T", "part_of": {"id": "topic", "title": "U"}}]);
    backbone.put("catalog/documents/shared", &shared).success();
    put(&backbone, "large", 100);
    put(&backbone, "small", 1);
    put(&node, "private", 100);
    let large = "search DataSet d register d where d.rows > 10";
    node.put("upstream/rules/large", &json!({"rule": large})).success();
    holds(&node, &["large", "private", "theme", "topic"]);
    assert_eq!(search(&node, large), ["large", "private"]);
    assert_eq!(search(&backbone, ALL), ["large", "small", "theme", "topic"]);

    drop((backbone, node));
    let node = start_node();
    assert_eq!(search(&node, large), ["large", "private"]);
    assert_eq!(node.get("upstream").json()["connected"], false);

    // More happens than the backbone's history keeps, on a server that the node cannot reach.
    let hidden = Server::with(&["--store", &store("backbone"), "--history", "5"]);
    hidden.delete("catalog/documents/large").success();
    (20..30).for_each(|rows| put(&hidden, "small", rows));
    let backbone = start_backbone("backbone");
    holds(&node, &["private", "small", "theme", "topic"]);
    node.delete("upstream/rules/large").success();
    holds(&node, &["private"]);
    node.put("upstream/rules/large", &json!({"rule": large})).success();
    holds(&node, &["private", "small", "theme", "topic"]);

    drop(backbone);
    let replacement = start_backbone("replacement");
    replacement.put("catalog/documents/new", &json!({"class": "DataSet", "title": "N", "rows": 11})).success();
    holds(&node, &["new", "private"]);
}

#[test]
fn a_node_needs_a_token_that_may_write_upstream() {
    let backbone = Server::with(&["--token", "write-secret", "--read-token", "read-secret"]);
    let document = json!({"class": "Table", "title": "T"}).to_string();
    backbone.send("PUT", "catalog/documents/orders", &[("authorization", "Bearer write-secret")], document).success();
    let start = |token: &[&str]| {
        let node = Server::with(&[&["--upstream", &backbone.url], token].concat());
        node.put("upstream/rules/all", &json!({"rule": ALL})).success();
        node
    };
    for (token, cause) in [
        (&[][..], "send a token"),
        (&["--upstream-token", "wrong-secret"], "the token is not valid"),
        (&["--upstream-token", "read-secret"], "this token may only read"),
    ] {
        let node = start(token);
        let status = eventually(|| Some(node.get("upstream").text()).filter(|status| status.contains(cause)));
        eventually(|| node.log().contains(cause).then_some(()));
        assert!(search(&node, ALL).is_empty() && !(status + &node.log()).contains("secret"));
    }
    // A secret that was read from a file often ends in a line break.
    let node = start(&["--upstream-token", "write-secret\n"]);
    holds(&node, &["orders"]);
    assert_eq!(node.get("upstream").json()["connected"], true);
}
