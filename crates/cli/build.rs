fn main() {
    // They are built into `warpweft grade`.
    println!("cargo::rerun-if-changed=../../assets/puzzles");
}
