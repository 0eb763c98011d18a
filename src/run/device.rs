//! Where a count runs.

use crate::Error;

/// The hardware that does the sums. Only the transfer matrices run on a GPU, and only in a build
/// with the `gpu` feature.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Device {
    /// The processor
    #[default]
    Cpu,
    /// A graphics card, by CUDA or else by Vulkan
    Gpu,
    /// The best Vulkan device, even one that is only software
    Vulkan,
}

impl Device {
    /// The refusal of work that cannot run on a GPU.
    pub fn refusal() -> Error {
        Error::Input(
            "a GPU (`device`) only counts paths and cycles, exactly, by `method` transfer or corner: on \
             flat boards with grid moves and no `wrap`"
                .into(),
        )
    }
}

/// What a count is expected to cost on a GPU, besides its [`Forecast`](super::Forecast).
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct GpuForecast {
    /// The card and its driver.
    pub name: String,
    /// The peak use of the card's memory.
    pub bytes: f64,
    /// The time that the card is busy.
    pub seconds: f64,
}
