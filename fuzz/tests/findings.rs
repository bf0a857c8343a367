//! Every input on which the fuzzer once found a fault. A file's name starts with its reader's.

#[test]
fn none_is_a_fault_any_more() {
    for file in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/findings")).unwrap() {
        let file = file.unwrap();
        let name = file.file_name().into_string().unwrap();
        println!("{name}");
        let (_, read) = fuzz::READERS.into_iter().find(|(reader, _)| name.starts_with(reader)).unwrap();
        read(&String::from_utf8_lossy(&std::fs::read(file.path()).unwrap()));
    }
}
