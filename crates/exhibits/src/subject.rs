//! Whose times a figure shows, and what stands in for a GPU where there is none.

use std::sync::LazyLock;

use machine::devices::Device;
use machine::model::{Estimate, LAUNCH_MS, copy_ms};
use matmul::units::{capitalised, duration, grouped};
use matmul::{GpuKernel, Kernel, Label, published};
use network::{Design, Work, digits};
use race::Accelerator;
use results::Run;

use crate::ink::Colour;
use crate::sheet::Sheet;
use crate::{Reading, Test};

/// The published ladder's fastest kernel of its own, whose tile sizes were also searched for.
const PUBLISHED_AS_TUNED: &str = "Warp tiles";

/// How the names of facts begin.
pub const CHIP_IDS: [&str; 3] = ["cpu", "gpu", "software"];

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
    /// Stands in for workloads, and for f16.
    Recorded,
    /// Stands in for the network.
    Modelled,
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
            Self::Modelled => format!("a modelled {}", modelled_device().short_name()),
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
            Self::Modelled => Label::Modelled,
            _ => Label::Measured,
        }
    }

    /// The side of the matrices that its products multiply.
    pub fn size(self) -> String {
        grouped(match self {
            Self::Published => published::SIZE,
            Self::Recorded => RECORDING.race.shape.map_or(0, |shape| shape.n()),
            _ => Test::shape().n(),
        } as u64)
    }
}

fn modelled_device() -> &'static Device {
    Device::find("rtx3060").expect("it is in the catalogue")
}

fn modelled_ms(design: Design, work: Work) -> f64 {
    let device = modelled_device();
    let copies =
        [digits::PIXELS, digits::CLASSES].map(|row| copy_ms(device, (4 * row * design.batch) as u64));
    let launches =
        design.ops(work).into_iter().map(|op| Estimate::by_roofline(device, op.flops(), op.bytes()).ms);
    launches.chain(copies.into_iter().filter(|_| work == Work::Inference)).sum()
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
                self.cite(Device::usual());
                let Device { fp32_tflops, bandwidth_gbs, .. } = *Device::usual();
                Some(Reading { gflops: fp32_tflops * 1e3, gb_s: bandwidth_gbs, ..Reading::default() })
            }
            (Subject::Recorded, Test::Workload { workload, .. }) => {
                self.footnote("It ran the same programs, outside a browser.");
                RECORDING.workloads.iter().find(|outcome| outcome.workload == workload).map(Reading::from)
            }
            (Subject::Recorded, Test::Product(kernel)) => {
                self.footnote("It ran the same programs, outside a browser.");
                RECORDING.race.ladder.iter().find(|it| it.kernel == kernel).map(Reading::from)
            }
            (Subject::Modelled, Test::Step { design, work, .. }) => {
                self.cite(modelled_device());
                self.footnote(&format!(
                    "Each kernel of the modelled GPU takes {} to launch, and then runs at its rated limits.",
                    duration(LAUNCH_MS)
                ));
                Some(Reading { ms: modelled_ms(design, work), ..Reading::default() })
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

    /// In the order of [`CHIP_IDS`].
    pub fn chips(&mut self, stand_in: Subject) -> Vec<Subject> {
        [vec![Subject::Cpu], self.adapters(stand_in)].concat()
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
