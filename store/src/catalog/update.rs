//! Applies edits to the atoms, and passes on what they changed.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::resource::{Resource, Resources, describe, statement_of};
use super::statement::{ANY_CLASS, CLASS, ID, SUBCLASS_OF, Statement, local_name};
use crate::database::{Connection, Value, values};
use crate::store::Writer;
use crate::{Error, ErrorKind, Result, feeds, prefilter};

const MAX_SUPERCLASSES: usize = 200;

/// What a source says from now on.
pub(crate) struct Edit {
    pub source: String,
    /// Replace only what it says of these.
    pub subjects: Option<Vec<String>>,
    pub statements: Vec<Statement>,
}

/// The resources whose descriptions a write changed. One that is missing on a side does not exist there.
#[derive(Default)]
pub(crate) struct Difference {
    pub ids: BTreeSet<String>,
    pub before: Resources,
    pub after: Resources,
}

pub(crate) async fn update(writer: &mut Writer, edits: Vec<Edit>) -> Result<()> {
    let database = &mut writer.database;
    let mut difference = Difference::default();
    for edit in edits {
        replace_atoms(database, edit, &mut difference).await?;
    }
    if difference.ids.is_empty() {
        return Ok(());
    }
    difference.after = describe(database, Value::list(&difference.ids)).await?;
    // Another source may say the same.
    difference.ids.retain(|id| difference.before.get(id) != difference.after.get(id));

    let mut touched = derive_classes(database, &difference).await?;
    touched.extend(difference.ids.iter().cloned());
    let flipped = prefilter::run(database, touched).await?;
    feeds::announce(writer, flipped, &difference).await
}

/// Rewrites the atoms of those subjects whose statements differ, so that a small edit of a large document is cheap.
async fn replace_atoms(database: &mut Connection, edit: Edit, difference: &mut Difference) -> Result<()> {
    let columns = "SELECT a.subject, a.predicate, a.is_link, a.value";
    let old = match &edit.subjects {
        None => database.run(&format!("{columns} FROM atoms a WHERE a.source = $1"), values![&edit.source]).await?,
        Some(subjects) => {
            let from = "FROM LIST($2) CROSS JOIN atoms a ON [a.subject = list.value AND a.source || '' = $1]";
            database.run(&format!("{columns} {from}"), values![&edit.source, Value::list(subjects)]).await?
        }
    };
    let old: HashSet<Statement> = old.into_iter().map(statement_of).collect();
    let new: HashSet<Statement> = edit.statements.into_iter().collect();
    let subjects: BTreeSet<&String> = old.symmetric_difference(&new).map(|statement| &statement.subject).collect();
    if subjects.is_empty() {
        return Ok(());
    }
    let unseen: Vec<_> = subjects.iter().filter(|id| difference.ids.insert((**id).clone())).collect();
    difference.before.extend(describe(database, Value::list(unseen)).await?);
    if !old.is_empty() {
        delete_atoms(database, &edit.source, Value::list(&subjects)).await?;
    }
    let mut kept: Vec<_> = new.iter().filter(|statement| subjects.contains(&statement.subject)).collect();
    kept.sort_unstable();
    for chunk in kept.chunks(10_000) {
        database.insert("atoms", chunk.iter().map(|statement| statement.atom(&edit.source)).collect()).await?;
    }
    Ok(())
}

async fn delete_atoms(database: &mut Connection, source: &str, subjects: Value) -> Result<()> {
    // Appending to a column keeps a planner from using its index.
    let sql = "DELETE FROM atoms WHERE subject IN LIST($2) AND source || '' = $1";
    database.run(sql, values![source, subjects]).await.map(drop)
}

/// Renews the derived atoms, whose source is empty, and returns the resources whose atoms it renewed.
async fn derive_classes(database: &mut Connection, difference: &Difference) -> Result<BTreeSet<String>> {
    let differing = |aspect: fn(Option<&Resource>) -> Option<Vec<String>>| {
        difference.ids.iter().filter(move |id| aspect(difference.before.get(*id)) != aspect(difference.after.get(*id)))
    };
    let mut ids: BTreeSet<String> = differing(|resource| Some(resource?.classes.clone())).cloned().collect();
    let moved_classes: Vec<&String> = differing(|class| {
        let superclasses: Vec<_> = class?.values(SUBCLASS_OF).map(|value| format!("{value:?}")).collect();
        (!superclasses.is_empty()).then_some(superclasses)
    })
    .collect();
    let mut instances = Resources::new();
    if !moved_classes.is_empty() {
        let sql = "SELECT DISTINCT a.subject FROM LIST($1) CROSS JOIN atoms a ON [a.key = list.value AND a.name = $2]";
        let found = database.texts(sql, values![Value::list(moved_classes), CLASS]).await?;
        instances = describe(database, Value::list(&found)).await?;
        ids.extend(found);
    }
    if ids.is_empty() {
        return Ok(ids);
    }
    let resources: Vec<_> = ids.iter().filter_map(|id| difference.after.get(id).or(instances.get(id))).collect();
    let stated: BTreeSet<&String> = resources.iter().flat_map(|resource| &resource.classes).collect();
    let ancestry = ancestry(database, Value::list(stated)).await?;

    delete_atoms(database, "", Value::list(&ids)).await?;
    for chunk in resources.chunks(1000) {
        let mut atoms = Vec::new();
        for resource in chunk {
            let classes = resource.classes.iter().filter_map(|class| ancestry.get(class)).flatten();
            let keys: BTreeSet<&str> =
                classes.flat_map(|class| [class, local_name(class)]).chain([ANY_CLASS]).collect();
            let atom = |name: &str, key: &str| values!["", &resource.id, name, "", key, None, false, key];
            atoms.extend(keys.into_iter().map(|key| atom(CLASS, key)).chain([atom(ID, &resource.id)]));
        }
        database.insert("atoms", atoms).await?;
    }
    Ok(ids)
}

/// Each of the classes with itself and all of its superclasses.
pub(super) async fn ancestry(database: &mut Connection, classes: Value) -> Result<BTreeMap<String, Vec<String>>> {
    let sql = "WITH RECURSIVE up(class, ancestor) AS (
                   SELECT list.value, list.value FROM LIST($1)
                   UNION SELECT up.class, a.key FROM up CROSS JOIN atoms a
                   ON [a.subject = up.ancestor AND a.name = 'subClassOf' AND a.predicate = $2 AND a.is_link = 1])
               SELECT class, ancestor FROM up";
    let mut ancestry: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for mut row in database.run_limited(sql, values![classes, SUBCLASS_OF]).await? {
        let ancestors = ancestry.entry(row.text()).or_default();
        ancestors.push(row.text());
        if ancestors.len() > MAX_SUPERCLASSES + 1 {
            let message = format!("the class `{}` has more than {MAX_SUPERCLASSES} superclasses", ancestors[0]);
            return Err(Error::new(ErrorKind::Limit, message));
        }
    }
    Ok(ancestry)
}
