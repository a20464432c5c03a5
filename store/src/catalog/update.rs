//! Applies edits to the atoms, and says what they changed.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::classes;
use super::resource::{Resources, assemble, statement_of};
use super::statement::Statement;
use crate::Result;
use crate::database::{Connection, Value, values};

/// What a source says from now on.
pub(crate) struct Edit {
    pub source: String,
    /// Replace only what it says of these.
    subjects: Option<Vec<String>>,
    /// In order, and each once.
    statements: Vec<Statement>,
}

impl Edit {
    pub fn new(source: String, subjects: Option<Vec<String>>, mut statements: Vec<Statement>) -> Self {
        statements.sort_unstable();
        statements.dedup();
        Self { source, subjects, statements }
    }
}

/// The resources whose descriptions a write changed. One that is missing on a side does not exist there.
#[derive(Default)]
pub(crate) struct Difference {
    pub ids: BTreeSet<String>,
    pub before: Resources,
    pub after: Resources,
    /// `ids`, and the resources whose superclasses changed.
    pub touched: BTreeSet<String>,
}

/// All that is said of the subjects that a write has edited so far. Keeping it saves reading back what was written.
#[derive(Default)]
struct Edited {
    subjects: BTreeSet<String>,
    before: Vec<Statement>,
    now_by_source: BTreeMap<String, Vec<Statement>>,
}

pub(crate) async fn update(database: &mut Connection, edits: Vec<Edit>) -> Result<Difference> {
    let mut edited = Edited::default();
    for edit in edits {
        edited.apply(database, edit).await?;
    }
    let (mut ids, before) = (edited.subjects, assemble(edited.before));
    let after = assemble(edited.now_by_source.into_values().flatten().collect());
    // Another source may say the same.
    ids.retain(|id| before.get(id) != after.get(id));
    let mut difference = Difference { touched: ids.clone(), ids, before, after };
    let reclassified = classes::derive(database, &difference).await?;
    difference.touched.extend(reclassified);
    Ok(difference)
}

impl Edited {
    /// Rewrites the atoms of those subjects whose statements differ, so that a small edit of a large document is cheap.
    async fn apply(&mut self, database: &mut Connection, edit: Edit) -> Result<()> {
        let mut old = stored(database, &edit).await?;
        let Edit { source, statements: mut new, .. } = edit;
        let subjects = differing(&old, &new);
        if subjects.is_empty() {
            return Ok(());
        }
        old.retain(|statement| subjects.contains(&statement.subject));
        new.retain(|statement| subjects.contains(&statement.subject));
        let replaced: BTreeSet<&String> = old.iter().map(|statement| &statement.subject).collect();
        delete_atoms(database, &source, Vec::from_iter(replaced)).await?;

        old.retain(|statement| !self.subjects.contains(&statement.subject));
        self.before.append(&mut old);
        let unseen: BTreeSet<&String> = subjects.iter().filter(|id| !self.subjects.contains(*id)).collect();
        let others = "SELECT a.source, a.subject, a.predicate, a.is_link, a.value FROM LIST($1)
                      CROSS JOIN atoms a ON [a.subject = list.value AND a.source NOT IN ('', $2)]";
        for mut row in database.run(others, values![Value::list(unseen), &source]).await? {
            let (other, statement) = (row.text(), statement_of(row));
            self.before.push(statement.clone());
            self.now_by_source.entry(other).or_default().push(statement);
        }

        for chunk in new.chunks(10_000) {
            database.insert("atoms", chunk.iter().map(|statement| statement.atom(&source)).collect()).await?;
        }
        let own = self.now_by_source.entry(source).or_default();
        own.retain(|statement| !subjects.contains(&statement.subject));
        own.append(&mut new);
        self.subjects.extend(subjects);
        Ok(())
    }
}

/// The statements that an edit replaces, in order.
async fn stored(database: &mut Connection, edit: &Edit) -> Result<Vec<Statement>> {
    let columns = "SELECT a.subject, a.predicate, a.is_link, a.value";
    let rows = match &edit.subjects {
        None => database.run(&format!("{columns} FROM atoms a WHERE a.source = $1"), values![&edit.source]).await?,
        Some(subjects) => {
            let from = "FROM LIST($2) CROSS JOIN atoms a ON [a.subject = list.value AND a.source || '' = $1]";
            database.run(&format!("{columns} {from}"), values![&edit.source, Value::list(subjects)]).await?
        }
    };
    let mut statements: Vec<Statement> = rows.into_iter().map(statement_of).collect();
    statements.sort();
    Ok(statements)
}

/// The subjects of which two sorted lists do not say the same.
fn differing(old: &[Statement], new: &[Statement]) -> HashSet<String> {
    let [old, new] = [old, new].map(|statements| {
        statements.chunk_by(|first, second| first.subject == second.subject).collect::<BTreeSet<&[Statement]>>()
    });
    old.symmetric_difference(&new).map(|statements| statements[0].subject.clone()).collect()
}

pub(super) async fn delete_atoms(database: &mut Connection, source: &str, subjects: Vec<&String>) -> Result<()> {
    // Appending to a column keeps a planner from using its index.
    let sql = "DELETE FROM atoms WHERE subject IN LIST($2) AND source || '' = $1";
    for subjects in subjects.chunks(10_000) {
        database.run(sql, values![source, Value::list(subjects)]).await?;
    }
    Ok(())
}
