//! What the product does, once. The command line and the REST API are thin layers over it.

pub mod analysis;
pub mod calibrate;
pub mod catalog;
pub mod check;
pub mod documents;
pub mod events;
pub mod feeds;
pub mod fit;
pub mod flat;
pub mod import;
pub mod matching;
pub mod node;
pub mod picture;
pub mod question;
pub mod remote;
pub mod samples;
pub mod shed;
pub mod storing;
pub mod subscriptions;
pub mod sweep;
pub mod watches;
