//! The kinds of operator, the same on every system.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::Error;

macro_rules! kinds {
    ($($kind:ident $name:literal $meaning:literal,)*) => {
        /// What an operator does.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
        #[serde(rename_all = "lowercase")]
        pub enum Kind {
            /// Takes in a message.
            #[default]
            Receive,
            $(#[doc = $meaning] $kind,)*
        }

        impl Kind {
            /// Every kind.
            pub const ALL: &[Kind] = &[Kind::Receive, $(Kind::$kind),*];

            /// The name in files.
            pub fn as_str(self) -> &'static str {
                match self {
                    Kind::Receive => "receive",
                    $(Kind::$kind => $name,)*
                }
            }
        }
    };
}

kinds! {
    Reply "reply" "Answers the caller.",
    Invoke "invoke" "Calls the endpoint that its variant names, such as a table or a file.",
    Assign "assign" "Sets values.",
    Translation "translation" "Computes each row anew.",
    Selection "selection" "Keeps some rows.",
    Projection "projection" "Keeps some columns.",
    Join "join" "Combines the matching rows of its inputs.",
    SetOperation "setoperation" "Union, intersection or difference.",
    Split "split" "Cuts rows into parts.",
    OrderBy "orderby" "Sorts.",
    GroupBy "groupby" "Aggregates.",
    Window "window" "Aggregates over neighbouring rows.",
    Validate "validate" "Checks rows.",
    Savepoint "savepoint" "Stores the state for recovery.",
    Action "action" "Runs other code.",
    Delay "delay" "Waits.",
    Signal "signal" "Raises a signal.",
    Switch "switch" "Runs one of several paths, each with a probability.",
    Fork "fork" "Runs several lanes, at once where the system can.",
    Iteration "iteration" "Repeats a body.",
    Choice "choice" "Lets the optimizer pick one of its inputs.",
    Filter "filter" "Matches events against profiles.",
    Shed "shed" "Fits a stream into a narrow channel.",
}

impl Kind {
    /// Whether it steers other operators.
    pub fn is_control(self) -> bool {
        matches!(self, Kind::Switch | Kind::Fork | Kind::Iteration | Kind::Choice)
    }
}

impl FromStr for Kind {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let found = Kind::ALL.iter().find(|kind| kind.as_str() == name);
        found.copied().ok_or_else(|| Error::unknown("kind", name, Kind::ALL.iter().map(|kind| kind.as_str())))
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.as_str())
    }
}
