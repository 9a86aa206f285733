//! What the worlds of one program's threads have in common.

use std::rc::Rc;

use jsrun_os::{Epoch, OsChildren, OsDriver};
use jsrun_sim::{Berth, Gossip, VirtualDriver};

/// What a world stands on, and can make room on for another thread's.
pub(crate) enum Ground {
    Real(Rc<OsDriver>),
    Simulated(Rc<VirtualDriver>, Simulation),
}

#[derive(Clone)]
pub(crate) struct Simulation {
    pub gossip: Option<Gossip>,
    /// Whether a schedule decides the run, so that it may touch nothing outside.
    pub is_scheduled: bool,
}

/// Room for a thread that is about to start.
pub(crate) enum Plot {
    Real(Epoch),
    Simulated(Berth, Simulation),
}

/// That room, once the thread is in it.
pub(crate) enum Footing {
    Real(Epoch),
    Simulated(Rc<VirtualDriver>, Rc<OsChildren>, Simulation),
}

impl Ground {
    pub fn clock(&self) -> Option<Rc<VirtualDriver>> {
        if let Self::Simulated(clock, _) = self { Some(Rc::clone(clock)) } else { None }
    }

    pub fn plot_for(&self, thread: u32) -> Plot {
        match self {
            Self::Real(driver) => Plot::Real(driver.epoch()),
            Self::Simulated(clock, simulation) => {
                Plot::Simulated(clock.berth(thread), simulation.clone())
            }
        }
    }
}

impl Plot {
    /// On the virtual clock, this returns in the thread's first turn.
    pub fn settle(self) -> Footing {
        match self {
            Self::Real(epoch) => Footing::Real(epoch),
            Self::Simulated(berth, simulation) => {
                let outside = Rc::new(OsChildren::default());
                let clock = VirtualDriver::in_berth(berth).beside(outside.clone());
                Footing::Simulated(Rc::new(clock), outside, simulation)
            }
        }
    }
}

impl Footing {
    pub fn clock(&self) -> Option<Rc<VirtualDriver>> {
        if let Self::Simulated(clock, ..) = self { Some(Rc::clone(clock)) } else { None }
    }
}
