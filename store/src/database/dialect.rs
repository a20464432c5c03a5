//! The few places where the two databases' SQL differs.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Dialect {
    Sqlite,
    Postgres,
}

impl Dialect {
    /// Statements are written in SQLite's SQL, with three additions:
    ///
    /// - `FROM LIST($1)` is a table `list` whose column `value` has the texts of a [`Value::list`](super::Value::list).
    /// - `IN LIST($1)` tests against those texts.
    /// - `CROSS JOIN atoms a ON [condition]` looks rows up for each row so far, and is never reordered. Neither
    ///   planner knows the size of a list, or of a table that this transaction filled, and a wrong order is quadratic.
    pub fn translate(self, sql: &str) -> String {
        let sql = rewrite(sql, "LIST(", ')', |before, argument| {
            let texts = match self {
                Self::Sqlite => format!("json_each({argument})"),
                Self::Postgres => format!("json_array_elements_text(CAST({argument} AS json))"),
            };
            match (self, before.strip_suffix("IN ")) {
                (Self::Sqlite, None) => format!("{before}{texts} AS list"),
                (Self::Sqlite, Some(_)) => format!("{before}(SELECT value FROM {texts})"),
                (Self::Postgres, None) => format!("{before}(SELECT value COLLATE \"C\" AS value FROM {texts}) AS list"),
                (Self::Postgres, Some(before)) => format!("{before}= ANY(ARRAY(SELECT {texts}))"),
            }
        });
        match self {
            Self::Sqlite => sql.replace('[', "(").replace(']', ")"),
            Self::Postgres => rewrite(&sql.replace("instr(", "strpos("), " ON [", ']', |before, condition| {
                let (before, table) = before.trim_end().rsplit_once("JOIN ").unwrap_or_default();
                let alias = table.rsplit(' ').next().unwrap_or_default();
                let on = if before.ends_with("LEFT ") { " ON TRUE" } else { "" };
                format!("{before}JOIN LATERAL (SELECT * FROM {table} WHERE {condition} OFFSET 0) {alias}{on}")
            }),
        }
    }
}

/// Replaces each `open … close`, with the text between it and the one before.
fn rewrite(mut sql: &str, open: &str, close: char, replace: impl Fn(&str, &str) -> String) -> String {
    let mut result = String::new();
    while let Some((before, rest)) = sql.split_once(open)
        && let Some((inside, after)) = rest.split_once(close)
    {
        result.push_str(&replace(before, inside));
        sql = after;
    }
    result + sql
}
