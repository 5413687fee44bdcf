//! Which solver a run's options call for.

use super::caesar::Cascade;
use super::counting::Counting;
use super::relatives::Relatives;
use super::setup::Setup;
use super::solver::Solver;
use super::spans::Spanner;
use super::told::Told;

/// Makes the solver for one thread.
pub fn solver(setup: &Setup) -> Box<dyn Solver + '_> {
    if let Some(menu) = &setup.menu {
        return Box::new(Relatives::new(setup, menu));
    }
    match (setup.shift, Counting::new(setup)) {
        _ if setup.spans => Box::new(Spanner::new(setup)),
        (Some(shift), _) => Box::new(Told::new(setup, shift)),
        (None, Some(counting)) => Box::new(counting),
        (None, None) => Box::new(Cascade::new(setup)),
    }
}
