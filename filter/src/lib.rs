//! Matches events against many profiles.
