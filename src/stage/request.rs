//! What the stage asks the simulator for.

use leptos::prelude::{Get, Read};
use matmul::{GpuKernel, Kernel, Shape};
use worker::simulator::{Picture, Request};

use crate::app::App;
use crate::settings::Level;

pub fn picture(app: App, kernel: GpuKernel) -> Picture {
    let (settings, build) = (app.settings.read(), app.build(kernel));
    let shape = settings.picture.unwrap_or_else(|| replay::default_picture(build.shader()));
    Picture { build, shape, warp_size: settings.warp_size }
}

pub fn request(app: App, kernel: Kernel) -> Request {
    if let Some(edited) = app.edited {
        return Request::RecordEdited(edited.kernel.get());
    }
    let settings = app.settings.get();
    let device = settings.device.or_usual().0.id.clone();
    match kernel {
        Kernel::Cpu(kernel) => {
            Request::RecordCore { kernel, shape: picture(app, GpuKernel::Coalesced).shape }
        }
        Kernel::Gpu(kernel) if settings.level == Level::Chip => {
            let shape: Shape = settings
                .size
                .unwrap_or_else(|| replay::default_chip_product(app.build(settings.gpu).shader()));
            Request::Forecast { build: app.build(kernel), shape, device }
        }
        Kernel::Gpu(kernel) => Request::Record { picture: picture(app, kernel), device },
    }
}
