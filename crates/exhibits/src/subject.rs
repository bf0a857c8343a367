//! Whose times a figure shows, and what stands in for a GPU where there is none.

use std::sync::LazyLock;

use machine::devices::Device;
use matmul::units::grouped;
use matmul::{GpuKernel, Kernel, Label, published};
use race::Accelerator;
use results::Run;

use crate::ink::Colour;
use crate::parts::capitalised;
use crate::sheet::Sheet;
use crate::{Reading, Test};

/// The published ladder's fastest kernel of its own, whose tile sizes were also searched for.
const PUBLISHED_AS_TUNED: &str = "Warp tiles";

static RECORDING: LazyLock<Run> = LazyLock::new(|| {
    Run::from_json(include_bytes!("../../../assets/recordings/h100.json")).expect("the tests read it")
});

#[derive(Clone, Copy, PartialEq)]
pub enum Subject {
    Cpu,
    Gpu,
    Software,
    /// Stands in for products and limits.
    Published,
    /// Stands in for workloads.
    Recorded,
}

impl Subject {
    /// For a sentence.
    pub fn noun(self) -> String {
        match self {
            Self::Cpu => "your CPU".into(),
            Self::Gpu => "your GPU".into(),
            Self::Software => "your software adapter".into(),
            Self::Published => format!("an {}", published::DEVICE),
            Self::Recorded => "a recorded H100".into(),
        }
    }

    pub fn name(self) -> String {
        capitalised(&self.noun())
    }

    pub fn colour(self) -> Colour {
        if self == Self::Cpu { Colour::Cpu } else { Colour::Gpu }
    }

    pub fn label(self) -> Label {
        match self {
            Self::Published | Self::Recorded => Label::Published,
            _ => Label::Measured,
        }
    }

    /// The side of the matrices that its products multiply.
    pub fn size(self) -> String {
        grouped(if self == Self::Published { published::SIZE } else { Test::shape().n() } as u64)
    }
}

fn published_speed(kernel: GpuKernel) -> Option<Reading> {
    let is_like = |rung: &&published::Rung| match kernel {
        GpuKernel::Tuned => rung.name == PUBLISHED_AS_TUNED,
        _ => rung.counterpart == Some(kernel),
    };
    published::LADDER
        .iter()
        .find(is_like)
        .map(|rung| Reading { gflops: rung.gflops.into(), ..Reading::default() })
}

impl Sheet<'_> {
    /// Asking for it is what gets it offered for measuring. The subject's label becomes the current one.
    pub fn reading(&mut self, subject: Subject, test: Test) -> Option<Reading> {
        self.label(subject.label());
        match (subject, test) {
            (Subject::Published, Test::Product(Kernel::Gpu(kernel))) => {
                self.footnote(&format!(
                    "Its speeds are {}'s, for similar programs in CUDA.",
                    published::AUTHOR
                ));
                published_speed(kernel)
            }
            (Subject::Published, Test::Limits(_)) => {
                let Device { fp32_tflops, bandwidth_gbs, .. } = *Device::usual();
                Some(Reading { gflops: fp32_tflops * 1e3, gb_s: bandwidth_gbs, ..Reading::default() })
            }
            (Subject::Recorded, Test::Workload { workload, .. }) => {
                self.footnote("It ran the same programs, outside a browser.");
                RECORDING.workloads.iter().find(|outcome| outcome.workload == workload).map(Reading::from)
            }
            _ => {
                if !self.shown.tests.contains(&test) {
                    self.shown.tests.push(test);
                }
                let reading = self.evidence.reading(test)?;
                self.shown.doubt = self.shown.doubt.or(reading.doubt);
                Some(reading)
            }
        }
    }

    /// What “the GPU” means for this visitor. It is never a software adapter.
    pub fn gpu(&mut self, stand_in: Subject) -> Subject {
        let gpu = if self.evidence.accelerator == Accelerator::Gpu { Subject::Gpu } else { stand_in };
        self.given("gpu", "The GPU", gpu.noun());
        if gpu == stand_in {
            self.footnote(&format!("This browser offers no GPU, so {} stands in.", gpu.noun()));
        }
        gpu
    }

    /// The GPU, and then a software adapter if there is one.
    pub fn adapters(&mut self, stand_in: Subject) -> Vec<Subject> {
        let has_software = self.evidence.accelerator == Accelerator::Software;
        if has_software {
            self.footnote("A software adapter is your CPU imitating a GPU.");
        }
        [self.gpu(stand_in)].into_iter().chain(has_software.then_some(Subject::Software)).collect()
    }
}
