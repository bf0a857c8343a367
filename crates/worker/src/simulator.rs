//! The simulator's worker. Only this module of the site holds naga.

use machine::devices::Device;
use machine::{Lane, WarpId};
use matmul::{Build, CpuKernel, Demand, Shape, Tile};
use profiler::{Buffer, Buffers, Report};
use replay::{ChipReplay, CoreRecording, CoreReplay, Forecast, Recording, Reel, Replay, Variable};
use serde::{Deserialize, Serialize};
use trials::{Finding, Trial};

/// One of our kernels on a small product.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Picture {
    pub build: Build,
    pub shape: Shape,
    pub warp_size: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Request {
    Record { picture: Picture, device: String },
    WatchLane { picture: Picture, warp: WarpId, lane: Lane },
    RecordCore { kernel: CpuKernel, shape: Shape },
    Forecast { build: Build, shape: Shape, device: String },
    GpuDemand { build: Build, shape: Shape },
    CpuDemand { kernel: CpuKernel, tile: Tile, shape: Shape },
    Trial(Trial),
    Check(lab::Kernel),
    Mark { rules: lab::Rules, source: String, student: String },
    Diagnose(lab::Kernel),
    RecordEdited(lab::Kernel),
    WatchEdited { kernel: lab::Kernel, warp: WarpId, lane: Lane },
    Profile(profiler::Request, Vec<Binding>),
}

#[derive(Serialize, Deserialize)]
pub enum Answer {
    Recording(Recording),
    Lane(Vec<Vec<Variable>>),
    Core(CoreRecording),
    Forecast(Forecast),
    Demand(Demand),
    Finding(Finding),
    Verdict(lab::Verdict),
    Marking(lab::Marking),
    Diagnosis(lab::Diagnosis),
    Profile(Box<Report>, Vec<Binding>),
    /// With the line, if a shader does not compile.
    Refusal(String, Option<u32>),
}

impl Answer {
    pub fn into_reel(self) -> Option<Reel> {
        match self {
            Self::Forecast(forecast) => ChipReplay::new(forecast).map(Reel::Chip),
            Self::Recording(recording) => Some(Reel::Warps(Replay::new(recording))),
            Self::Core(recording) => Some(Reel::Core(CoreReplay::new(recording))),
            _ => None,
        }
    }
}

/// Buffers travel beside a message, one after the other in a single block of bytes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Binding {
    pub number: u32,
    pub bytes: u32,
    /// Where it starts in the block. `None` for zeros, which need not travel.
    pub offset: Option<u32>,
}

/// Gives the answer, and its block of bytes.
pub fn answer(request: Request, block: Vec<u8>) -> (Answer, Vec<u8>) {
    let device = |id: &str| Device::find(id).map_err(|unknown| replay::Error::Profile(unknown.into()));
    let told =
        |answer: Result<Answer, String>| Ok(answer.unwrap_or_else(|cause| Answer::Refusal(cause, None)));
    let answer = match request {
        Request::Record { picture: Picture { build, shape, warp_size }, device: id } => device(&id)
            .and_then(|device| replay::record(build.shader(), shape, warp_size, device))
            .map(Answer::Recording),
        Request::WatchLane { picture: Picture { build, shape, warp_size }, warp, lane } => {
            replay::watch_lane(build.shader(), shape, warp_size, warp, lane).map(Answer::Lane)
        }
        Request::RecordCore { kernel, shape } => replay::record_core(kernel, shape).map(Answer::Core),
        Request::Forecast { build, shape, device: id } => {
            device(&id).and_then(|device| replay::forecast(build, shape, device)).map(Answer::Forecast)
        }
        Request::GpuDemand { build, shape } => replay::gpu_demand(build, shape).map(Answer::Demand),
        Request::CpuDemand { kernel, tile, shape } => {
            Ok(Answer::Demand(replay::cpu_demand(kernel, tile, shape)))
        }
        Request::Trial(trial) => trial.run().map(Answer::Finding),
        Request::Check(kernel) => Ok(Answer::Verdict(lab::check(&kernel, 1))),
        Request::Mark { rules, source, student } => {
            told(lab::mark(&rules, &source, &student).map(Answer::Marking))
        }
        Request::Diagnose(kernel) => told(lab::diagnose(&kernel).map(Answer::Diagnosis)),
        Request::RecordEdited(kernel) => told(lab::record(&kernel).map(Answer::Recording)),
        Request::WatchEdited { kernel, warp, lane } => {
            told(lab::watch(&kernel, (warp, lane)).map(Answer::Lane))
        }
        Request::Profile(request, bindings) => return profile(&request, &bindings, block),
    };
    (answer.unwrap_or_else(|error| Answer::Refusal(error.to_string(), None)), Vec::new())
}

fn profile(request: &profiler::Request, bindings: &[Binding], block: Vec<u8>) -> (Answer, Vec<u8>) {
    let buffer = |&Binding { number, bytes, offset }: &Binding| {
        (
            number,
            offset.map_or_else(
                || Buffer::zeros(bytes),
                |offset| Buffer::from_bytes(&block[offset as usize..][..bytes as usize]),
            ),
        )
    };
    let buffers: Buffers = bindings.iter().map(buffer).collect();
    drop(block);
    let (report, buffers) = match profiler::profile(request, buffers) {
        Ok(outcome) => outcome,
        Err(error) => return (Answer::Refusal(error.to_string(), error.line()), Vec::new()),
    };
    let mut block = Vec::with_capacity(buffers.values().map(|buffer| buffer.size() as usize).sum());
    let bindings = Vec::from_iter(buffers.into_iter().map(|(number, buffer)| {
        let offset = Some(block.len() as u32);
        block.extend(buffer.to_bytes());
        Binding { number, bytes: buffer.size(), offset }
    }));
    (Answer::Profile(Box::new(report), bindings), block)
}
