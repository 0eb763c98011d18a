//! A runner set up from the options, and the steps that every counting command takes with it.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use gridcount::run::{
    Checkpoints, Device, Outcome, Plan, Question, Runner, Seconds, Settings, Shard, Stats, joined,
};
use serde_json::{Value, json};

use super::args::{MachineArgs, OutputArgs, RunArgs};
use super::console::{self, plural};
use super::progress::Progress;
use super::signals;
use super::usage::{self, Figures};

/// Without `--checkpoint`, a count saves nothing until it has run this long.
const SAVE_AFTER: Duration = Duration::from_secs(60);

pub struct Session {
    pub runner: Runner,
    pub output: OutputArgs,
    progress: Arc<Progress>,
    /// The card, once a plan has found one.
    gpu_name: OnceLock<String>,
    double_checks: bool,
    shows_stats: bool,
}

/// A question's plan, and the one that checks it.
pub struct Plans {
    pub first: Plan,
    check: Option<Plan>,
}

impl Plans {
    pub fn all(&self) -> impl Iterator<Item = &Plan> {
        [&self.first].into_iter().chain(&self.check)
    }

    /// The expected time on this many threads.
    pub fn seconds(&self, threads: usize) -> f64 {
        self.all().map(|plan| plan.seconds(threads)).sum()
    }
}

impl Session {
    /// A session on the processor that saves no work.
    pub fn brief(machine: &MachineArgs, output: OutputArgs) -> gridcount::Result<Self> {
        let session = Self::with(Settings::default(), machine, output)?;
        session.require_processor().map(|()| session)
    }

    pub fn new(
        args: &RunArgs,
        shard: Option<Shard>,
        output: OutputArgs,
    ) -> gridcount::Result<Self> {
        let state_folder = || {
            dirs::state_dir()
                .or_else(dirs::data_local_dir)
                .map(|folder| (folder.join("gridcount"), SAVE_AFTER))
        };
        let place =
            args.checkpoint.clone().map(|folder| (folder, Duration::ZERO)).or_else(state_folder);
        let checkpoints =
            place.map(|(folder, after)| Checkpoints { folder, after, fresh: args.machine.fresh });
        let session = Self::with(
            Settings { checkpoints, shard, ..Settings::default() },
            &args.machine,
            output,
        )?;
        Ok(Self { double_checks: args.double_check, shows_stats: args.stats, ..session })
    }

    fn with(
        settings: Settings,
        machine: &MachineArgs,
        output: OutputArgs,
    ) -> gridcount::Result<Self> {
        let progress = Arc::new(Progress::new(output.quiet));
        let runner = Runner::new(Settings {
            threads: machine.threads,
            memory: machine.memory.map(|bytes| bytes.0 as u64),
            instructions: machine.instructions.unwrap_or_default(),
            device: machine.device,
            observer: Some(progress.clone()),
            cancel: signals::cancel_flag(),
            ..settings
        })?;
        Ok(Self {
            runner,
            output,
            progress,
            gpu_name: OnceLock::new(),
            double_checks: false,
            shows_stats: false,
        })
    }

    /// Refuses `--device` for work that is not a count with a plan.
    pub fn require_processor(&self) -> gridcount::Result<()> {
        if self.runner.settings().device == Device::Cpu { Ok(()) } else { Err(Device::refusal()) }
    }

    pub fn plan(&self, question: &dyn Question) -> gridcount::Result<Plans> {
        let first = question.plan(&self.runner)?;
        let check = self.double_checks.then(|| question.second_plan(&self.runner)).transpose()?;
        if let Some(gpu) = &first.gpu {
            self.gpu_name.get_or_init(|| gpu.name.clone());
        }
        let plans = Plans { first, check };
        plans
            .all()
            .try_for_each(|plan| self.runner.require_memory(plan.method, plan.least_bytes))?;
        Ok(plans)
    }

    pub fn forecast(&self, plans: &Plans) -> Figures {
        let (plan, threads) = (&plans.first, self.runner.threads());
        let share = self.runner.settings().shard.map_or(1.0, |shard| shard.share_of(&plan.items));
        let bytes = plans.all().map(|plan| plan.forecast.process_bytes()).fold(0.0, f64::max);
        let gpu = plans
            .all()
            .filter_map(|plan| plan.gpu.as_ref())
            .max_by(|a, b| a.bytes.total_cmp(&b.bytes));
        usage::forecast(plan, bytes, gpu, share * plans.seconds(threads), threads)
    }

    pub fn run(&self, plans: &Plans) -> gridcount::Result<Outcome> {
        self.watched(|runner| match &plans.check {
            Some(check) => runner.run_checked(&plans.first, check),
            None => runner.run(&plans.first),
        })
    }

    /// Runs `work` with a progress bar, letting it stop cleanly on a signal.
    pub fn watched<T>(&self, work: impl FnOnce(&Runner) -> T) -> T {
        let result = signals::deferred(|| work(&self.runner));
        self.clear_progress();
        result
    }

    pub fn clear_progress(&self) {
        self.progress.finish();
    }

    /// Tells standard error what was counted and how, and returns the same as JSON.
    pub fn account(&self, subject: &str, method: &str, stats: &Stats) -> Value {
        let threads = self.runner.threads();
        if !self.output.quiet {
            let card = self.gpu_name.get().map(|name| format!(" on {name}")).unwrap_or_default();
            console::tell(format_args!(
                "{subject}: {method}{card}, {}, {}",
                plural(threads, "thread"),
                Seconds(stats.seconds)
            ));
        }
        let figures = self.shows_stats.then(|| usage::statistics(stats));
        figures
            .iter()
            .filter(|_| !self.output.json)
            .flat_map(|figures| &figures.lines)
            .for_each(console::tell);
        let how = json!({
            "method": method,
            "threads": threads,
            "seconds": stats.seconds,
            "resumed": stats.resumed,
            "double_checked": self.double_checks,
        });
        let card = self.gpu_name.get().map(|name| json!({ "gpu": name }));
        joined([how].into_iter().chain(card).chain(figures.map(|figures| figures.json)))
    }
}
