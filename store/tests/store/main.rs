//! The store's tests. Each that touches a database runs on SQLite and on PostgreSQL.

/// Makes two tests of each `async fn(Fixture)`.
macro_rules! on_both {
    ($($name:ident),* $(,)?) => {$(
        mod $name {
            #[tokio::test]
            async fn sqlite() {
                super::$name(crate::support::Fixture::sqlite().await).await;
            }

            #[tokio::test]
            async fn postgres() {
                super::$name(crate::support::Fixture::postgres().await).await;
            }
        }
    )*};
}

mod catalog;
mod documents;
mod feeds;
mod limits;
mod naive;
mod postgres;
mod replay;
mod rules;
mod support;
