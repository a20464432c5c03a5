//! Replays `inputs/`: the valid inputs that fuzzing starts from, and every fault that it has found.

#[test]
fn valid_inputs_are_accepted_and_found_faults_stay_fixed() {
    for (name, target) in breakeven_fuzz::TARGETS {
        for entry in std::fs::read_dir(format!("{}/inputs/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap() {
            let entry = entry.unwrap();
            println!("{}", entry.path().display());
            let accepted = target(&std::fs::read(entry.path()).unwrap());
            assert!(accepted || entry.file_name().to_string_lossy().starts_with("found-"));
        }
    }
}
