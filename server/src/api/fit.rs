//! The routes of `fit`.

use super::Routes;

pub fn routes(_routes: &mut Routes) {}
