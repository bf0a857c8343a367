#[cfg(target_arch = "wasm32")]
fn main() {
    use js_sys::Uint8Array;

    worker::scope::serve(|request, blocks| {
        let (answer, block) = worker::simulator::answer(
            request,
            blocks.first().map_or(Vec::new(), |it| Uint8Array::new(it).to_vec()),
        );
        Ok((answer, vec![Uint8Array::from(block.as_slice()).buffer()]))
    });
}

/// For `web/opening.ts`.
#[cfg(target_arch = "wasm32")]
#[wasm_bindgen::prelude::wasm_bindgen]
pub fn opening_answers() -> Vec<u8> {
    use worker::{opening, simulator};

    let answer = |request| {
        postcard::to_allocvec(&opening::with_differences(simulator::answer(request, Vec::new()).0, false))
    };
    let answers: Result<Vec<_>, _> = opening::requests().into_iter().map(answer).collect();
    answers.and_then(|all| postcard::to_allocvec(&all)).expect("our messages have no unserialisable parts")
}

#[cfg(not(target_arch = "wasm32"))]
fn main() {
    eprintln!("This program runs only as a Web Worker.");
}
