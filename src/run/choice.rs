//! Picks a method. Each family of counts asks its candidates in turn, and the chooser ranks what
//! they offer: those that fit in memory first, and among them the fastest.

use super::{Pass, Plan, Planner, Seconds};
use crate::{Error, Result};

/// A double check takes the slower method, as the more independent, if it ends within this time.
const AFFORDABLE_SECONDS: f64 = 1.0;

/// What a candidate would do, and at what cost.
pub struct Offer<T = Plan> {
    /// It is an error if the method is the one to use, but this machine cannot run it.
    pub plan: Result<T>,
    /// The time on one thread. For a shard it must be the same on every machine.
    pub seconds: f64,
    pub fits: bool,
}

impl<T> Offer<T> {
    /// An offer that is ranked by time alone.
    pub fn timed(plan: T, seconds: f64) -> Self {
        Self { plan: Ok(plan), seconds, fits: true }
    }
}

impl Offer {
    pub fn new(plan: Plan, fits: impl FnOnce(&Plan) -> bool) -> Self {
        Self { seconds: plan.forecast.core_seconds, fits: fits(&plan), plan: Ok(plan) }
    }
}

/// A choice among methods, in the making.
pub struct Chooser<'a, T = Plan> {
    planner: Planner<'a>,
    /// The method that the user named.
    named: Option<&'a str>,
    /// Once an offer is this quick, asking for more would cost more than it could save.
    quick_seconds: f64,
    /// The best first.
    offers: Vec<(&'static str, Offer<T>)>,
    /// Why the first candidate that applies has no offer.
    refusal: Option<Error>,
    /// A method, and the most wall-clock time for which it is taken unasked.
    patience: Option<(&'static str, f64)>,
}

impl<'a, T> Chooser<'a, T> {
    pub fn new(planner: Planner<'a>, named: Option<&'a str>, quick_seconds: f64) -> Self {
        Self { planner, named, quick_seconds, offers: Vec::new(), refusal: None, patience: None }
    }

    /// Whether neither the user nor earlier work has fixed the method.
    pub fn is_free(&self) -> bool {
        self.named.is_none() && self.planner.method.is_none()
    }

    /// The time of the best offer that fits.
    pub fn seconds_to_beat(&self) -> f64 {
        let best = self.offers.first().filter(|(_, offer)| offer.fits);
        best.map_or(f64::INFINITY, |(_, offer)| offer.seconds)
    }

    /// Asks `method` for an offer, unless another is fixed or quick enough. The candidate is told
    /// the time to beat, and may answer `None` if it cannot, or does not take the request.
    pub fn ask(
        &mut self,
        method: &'static str,
        offer: impl FnOnce(f64) -> Result<Option<Offer<T>>>,
    ) {
        let fixed = [self.named, self.planner.method];
        if fixed.into_iter().flatten().any(|fixed| fixed != method)
            || self.seconds_to_beat() < self.quick_seconds
        {
            return;
        }
        match offer(self.seconds_to_beat()) {
            Ok(Some(offer)) => {
                let rank = |offer: &Offer<T>| (!offer.fits, offer.seconds);
                let place = self.offers.partition_point(|(_, other)| rank(other) <= rank(&offer));
                self.offers.insert(place, (method, offer));
            }
            // A method that does not apply refuses the input, which says less than a size does.
            Err(refusal)
                if self.offers.is_empty()
                    && matches!(self.refusal, None | Some(Error::Input(_))) =>
            {
                self.refusal = Some(refusal);
            }
            _ => {}
        }
    }

    /// If `method` is the best but would take over `seconds` on this machine, it is refused, unless
    /// it is fixed or this is a shard.
    pub fn limit_time(&mut self, method: &'static str, seconds: f64) {
        self.patience = Some((method, seconds));
    }

    /// For a second count, puts the runner-up first if that is affordable.
    pub fn prefer_another(&mut self) {
        if let (Pass::Second, [_, (_, slower), ..]) = (self.planner.pass, &self.offers[..])
            && slower.fits
            && slower.seconds < AFFORDABLE_SECONDS
        {
            self.offers.swap(0, 1);
        }
    }

    /// The best offer. It may not fit, so that the caller can say what is needed. `None` if no
    /// candidate takes the request.
    pub fn best(mut self) -> Result<Option<T>> {
        let is_free = self.is_free();
        let too_large = self.refusal.take_if(|refusal| !matches!(refusal, Error::Input(_)));
        let best = self.offers.into_iter().next();
        let Some((method, offer)) = best.filter(|(_, offer)| offer.fits || too_large.is_none())
        else {
            let unknown = self.planner.method.map(|method| {
                Error::Input(format!("the plan's method, {method}, is not one for this count"))
            });
            return too_large.or(self.refusal).or(unknown).map_or(Ok(None), Err);
        };
        let runner = self.planner.runner;
        let seconds = offer.seconds / runner.threads() as f64;
        if let Some((limited, limit)) = self.patience
            && limited == method
            && seconds > limit
            && is_free
            && runner.settings().shard.is_none()
        {
            let other = too_large.map(|refusal| format!("{}; ", refusal.need_and_advice()[0]));
            let other = other.unwrap_or_default();
            return Err(Error::TooLarge(format!(
                "{other}{method} would take {} here, and the limit is {}; to go ahead anyway, \
                 use `method` {method}, or divide the count with `shard`",
                Seconds(seconds),
                Seconds(limit)
            )));
        }
        offer.plan.map(Some)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::run::{Runner, Settings, Shard};

    const WEEK: f64 = 7.0 * 86_400.0;

    #[test]
    fn a_slow_method_must_be_named_or_sharded() {
        let chosen = |named, shard, weeks: f64| {
            let runner = Runner::new(Settings { threads: Some(2), shard, ..Settings::default() })?;
            let mut chooser = Chooser::new(Planner::new(&runner, Pass::First), named, 0.0);
            chooser.ask("wide", |_| Err(runner.out_of_memory("wide", 5e14)));
            chooser.ask("slow", |_| Ok(Some(Offer::timed("slow", weeks * WEEK))));
            chooser.limit_time("slow", WEEK);
            chooser.best()
        };
        assert_eq!(chosen(None, None, 1.9), Ok(Some("slow")));
        assert_eq!(chosen(Some("slow"), None, 4.0), Ok(Some("slow")));
        assert_eq!(chosen(None, Shard::new(0, 1).ok(), 4.0), Ok(Some("slow")));
        let Err(Error::TooLarge(refusal)) = chosen(None, None, 4.0) else { panic!("it goes on") };
        for part in ["wide needs", " TB", "; slow would take 14", "`method` slow", "`shard`"] {
            assert!(refusal.contains(part), "{refusal}");
        }
    }
}
