//! The routes of `matching`.

use super::Routes;

pub fn routes(_routes: &mut Routes) {}
