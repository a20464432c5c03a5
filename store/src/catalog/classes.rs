//! The class hierarchy, and the atoms that are derived from it: each resource's id and all of its classes.

use std::collections::{BTreeMap, BTreeSet};

use super::resource::{Resource, Resources, describe};
use super::statement::{ANY_CLASS, CLASS, ID, SUBCLASS_OF, local_name};
use super::update::{Difference, delete_atoms};
use crate::database::{Connection, Value, values};
use crate::{Error, ErrorKind, Result};

const MAX_SUPERCLASSES: usize = 200;

/// Some classes and all above them, each with its direct superclasses.
pub(super) struct Hierarchy(pub BTreeMap<String, Vec<String>>);

impl Hierarchy {
    /// Reads each link once. Listing every class's superclasses in SQL would be quadratic in a long chain.
    pub async fn above(database: &mut Connection, classes: Value) -> Result<Self> {
        let sql = "WITH RECURSIVE up(class, parent) AS (
                       SELECT list.value, list.value FROM LIST($1)
                       UNION SELECT a.subject, a.key FROM up CROSS JOIN atoms a
                       ON [a.subject = up.parent AND a.name = 'subClassOf' AND a.predicate = $2 AND a.is_link = 1])
                   SELECT class, parent FROM up ORDER BY parent";
        let mut parents: BTreeMap<String, Vec<String>> = BTreeMap::new();
        for mut row in database.run_limited(sql, values![classes, SUBCLASS_OF]).await? {
            let (class, parent) = (row.text(), row.text());
            parents.entry(parent.clone()).or_default();
            if class != parent {
                parents.entry(class).or_default().push(parent);
            }
        }
        Ok(Self(parents))
    }

    /// A class and all of its superclasses.
    fn lineage<'a>(&'a self, class: &'a str) -> Result<BTreeSet<&'a str>> {
        let (mut found, mut pending) = (BTreeSet::from([class]), vec![class]);
        while let Some(next) = pending.pop() {
            pending.extend(self.0.get(next).into_iter().flatten().map(String::as_str).filter(|id| found.insert(id)));
            if found.len() > MAX_SUPERCLASSES + 1 {
                let message = format!("the class `{class}` has more than {MAX_SUPERCLASSES} superclasses");
                return Err(Error::new(ErrorKind::Limit, message));
            }
        }
        Ok(found)
    }

    fn atoms(&self, resources: &[&Resource]) -> Result<Vec<Vec<Value>>> {
        let mut atoms = Vec::new();
        for resource in resources {
            let mut keys = BTreeSet::from([ANY_CLASS]);
            for class in &resource.classes {
                keys.extend(self.lineage(class)?.into_iter().flat_map(|class| [class, local_name(class)]));
            }
            let atom = |name: &str, key: &str| values!["", &resource.id, name, "", key, None, false, key];
            atoms.extend(keys.into_iter().map(|key| atom(CLASS, key)).chain([atom(ID, &resource.id)]));
        }
        Ok(atoms)
    }
}

/// Renews the derived atoms, whose source is empty, and returns the resources under the classes that moved.
pub(super) async fn derive(database: &mut Connection, difference: &Difference) -> Result<Vec<String>> {
    let (mut renewed, mut moved_classes) = (BTreeSet::new(), Vec::new());
    for id in &difference.ids {
        let [before, after] = [&difference.before, &difference.after].map(|side| side.get(id));
        if before.map(|resource| &resource.classes) != after.map(|resource| &resource.classes) {
            renewed.insert(id);
        }
        let [before, after] =
            [before, after].map(|class| class.into_iter().flat_map(|class| class.values(SUBCLASS_OF)));
        if before.ne(after) {
            moved_classes.push(id);
        }
    }
    let (mut under_moved, mut instances) = (Vec::new(), Resources::new());
    if !moved_classes.is_empty() {
        let sql = "SELECT DISTINCT a.subject FROM LIST($1) CROSS JOIN atoms a ON [a.key = list.value AND a.name = $2]";
        under_moved = database.texts(sql, values![Value::list(moved_classes), CLASS]).await?;
        instances = describe(database, &under_moved).await?;
    }
    renewed.extend(&under_moved);
    if renewed.is_empty() {
        return Ok(Vec::new());
    }
    let existed = |id: &&String| difference.before.contains_key(*id) || !difference.ids.contains(*id);
    let outdated: Vec<&String> = renewed.iter().copied().filter(existed).collect();
    let resources: Vec<_> = renewed.iter().filter_map(|id| difference.after.get(*id).or(instances.get(*id))).collect();
    let stated: BTreeSet<&String> = resources.iter().flat_map(|resource| &resource.classes).collect();

    delete_atoms(database, "", outdated).await?;
    let hierarchy = Hierarchy::above(database, Value::list(stated)).await?;
    for chunk in resources.chunks(1000) {
        database.insert("atoms", hierarchy.atoms(chunk)?).await?;
    }
    Ok(under_moved)
}
