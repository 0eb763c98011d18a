//! The process's one card: its memory, and its failures as errors.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Mutex, Once, OnceLock};

use cubecl::server::{Handle, ServerError};
use cubecl::stream_id::StreamId;

use super::driver::{Driver, SHARED_BUFFER_BYTES};
use super::find::{self, Found, Specs};
use crate::run::{Bytes, Device};
use crate::{Error, Result};

/// CubeCL keeps a queue and a pool of memory for each thread, unless it is told which to use.
const STREAM: StreamId = StreamId { value: 0 };
/// Unused buffers are given back once they hold this many times the memory of the live ones.
const IDLE_PER_LIVE: u64 = 4;

pub struct Card {
    pub specs: Specs,
    /// A card that is only assumed has none.
    driver: Option<Mutex<Box<dyn Driver>>>,
}

type Opened = Result<Card, String>;

impl Card {
    /// The card that `device` stands for. It stays open until the process ends. `warn` hears, once,
    /// if Vulkan stands in for a CUDA that is there but does not work.
    pub fn open(device: Device, warn: impl FnOnce(&str)) -> Result<&'static Self> {
        static CUDA: OnceLock<Opened> = OnceLock::new();
        static VULKAN: OnceLock<Opened> = OnceLock::new();
        static WARNING: Once = Once::new();
        let mut no_cuda = None;
        if device == Device::Gpu {
            match CUDA.get_or_init(|| Self::found_by(find::cuda)) {
                Ok(card) => return Ok(card),
                Err(reason) => no_cuda = Some(reason),
            }
        }
        let reason = match VULKAN.get_or_init(|| Self::found_by(find::vulkan)) {
            Ok(card) if device == Device::Vulkan || !card.specs.is_software => {
                if let Some(reason) = no_cuda.filter(|&reason| reason != find::NO_DRIVER) {
                    WARNING.call_once(|| warn(&format!("taking Vulkan, as CUDA fails: {reason}")));
                }
                return Ok(card);
            }
            Ok(card) => {
                format!("{} is only software, which `device` vulkan takes", card.specs.name)
            }
            Err(reason) => reason.clone(),
        };
        let reasons = no_cuda.map(|reason| format!("CUDA: {reason}; ")).unwrap_or_default();
        Err(Error::Failed(format!("no GPU was found ({reasons}Vulkan: {reason})")))
    }

    /// What a forecast is made for on a machine without a card: the figures of an H100 SXM.
    pub fn assumed() -> &'static Self {
        static ASSUMED: OnceLock<Card> = OnceLock::new();
        let specs = || Specs {
            name: "an assumed card as fast as an H100".into(),
            free_bytes: 80e9,
            largest_buffer: f64::INFINITY,
            bytes_per_second: 3.35e12,
            is_software: false,
            shares_memory: false,
        };
        ASSUMED.get_or_init(|| Self { specs: specs(), driver: None })
    }

    fn found_by(find: fn() -> Found) -> Opened {
        let (specs, driver) = catch_unwind(find).map_err(|_| "its driver failed to start")??;
        Ok(Self { specs, driver: Some(Mutex::new(driver)) })
    }

    pub fn call<T>(&self, work: impl FnOnce(&dyn Driver) -> Result<T, ServerError>) -> Result<T> {
        let driver = self.driver.as_ref().ok_or_else(|| self.failure("it is not there"))?;
        let driver = driver.lock().expect("panics are caught");
        match catch_unwind(AssertUnwindSafe(|| STREAM.executes(|| work(&**driver)))) {
            Ok(result) => result.map_err(|error| self.failure(&error.to_string())),
            Err(_) => {
                Err(self.failure("its driver stopped; another program may have taken its memory"))
            }
        }
    }

    pub fn failure(&self, cause: &str) -> Error {
        // After a compiler's complaint, CubeCL prints the whole kernel.
        let words = cause.split_whitespace().take_while(|&word| word != "[Source]");
        let cause = words.collect::<Vec<_>>().join(" ");
        Error::Failed(format!("{} failed: {cause}", self.specs.name))
    }

    pub fn out_of_memory(&self, what: &str, bytes: f64, budget: f64) -> Error {
        let Specs { name, largest_buffer, .. } = &self.specs;
        let limit = if *largest_buffer < budget {
            format!(", in buffers of at most {}", Bytes(*largest_buffer))
        } else {
            String::new()
        };
        Error::TooLarge(format!(
            "{what} needs {} on {name}, and the budget there is {}{limit}; try a smaller board, or `device` cpu",
            Bytes(bytes).rounded_up(),
            Bytes(budget).rounded_down()
        ))
    }

    /// A buffer of `bytes`, holding `words` if there are any, unless all would be over `budget`.
    pub fn allocate(&self, bytes: usize, words: Option<Vec<u32>>, budget: f64) -> Result<Handle> {
        if bytes <= SHARED_BUFFER_BYTES {
            return self.call(|driver| driver.allocate(bytes, words));
        }
        let (live, taken) = self.call(|driver| driver.usage())?;
        let needed = live as f64 + bytes as f64;
        if needed > budget || bytes as f64 > self.specs.largest_buffer {
            return Err(self.out_of_memory("the count", needed, budget));
        }
        self.call(|driver| {
            if taken as f64 + bytes as f64 > budget
                || taken - live > IDLE_PER_LIVE * (live + bytes as u64) + (1 << 30)
            {
                driver.release()?;
            }
            driver.allocate(bytes, words)
        })
    }
}
