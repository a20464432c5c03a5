//! What the product does, once. The command line and the REST API are thin layers over it.

pub mod calibrate;
pub mod catalog;
pub mod documents;
pub mod feeds;
pub mod fit;
pub mod flat;
pub mod import;
pub mod matching;
pub mod node;
pub mod question;
pub mod remote;
pub mod shed;
pub mod subscriptions;
pub mod watches;
