//! Error, size and speed of every variant on one core: `cargo bench --bench shedding`.
//!
//! With `BREAKEVEN_PUBLIC_DATA` set it includes the weather stream, on which `benchmarks/peers/shed_peers.py`
//! gives the errors to compare with. A further argument keeps only the variant of that name.

#[path = "../tests/shed/weather.rs"]
mod weather;

use breakeven_shed::{Capacity, Decoder, Encoder, Recording, Settings, Variant};
use cpu_time::ThreadTime;

/// The fastest of enough runs to pass about 500,000 rows, and at least of two.
fn million_rows_a_second<T>(rows: usize, mut run: impl FnMut() -> T) -> (f64, T) {
    let mut timed = || {
        let start = ThreadTime::now();
        let result = run();
        (rows as f64 / start.elapsed().as_secs_f64() / 1e6, result)
    };
    (0..(500_000 / rows).max(2)).map(|_| timed()).max_by(|a, b| a.0.total_cmp(&b.0)).unwrap()
}

fn main() {
    let only: Option<Variant> = std::env::args().skip(1).find_map(|argument| argument.parse().ok());
    let mut inputs: Vec<_> =
        weather::read().map(|weather| ("weather", weather, vec![0.03, 0.1, 0.25])).into_iter().collect();
    inputs.push(("generated, 10 streams", Recording::generate(50_000, 10, 8, 1), vec![0.01, 0.03, 0.1]));
    inputs.push(("the same, 10× as long", Recording::generate(500_000, 10, 8, 2), vec![0.03]));
    inputs.push(("the same, 10,000 streams", Recording::generate(500_000, 10_000, 8, 3), vec![0.1]));
    println!("| input | capacity | variant | used | fullest window | recoded | error | encode, M rows/s | decode |");
    println!("|---|---|---|---|---|---|---|---|---|");
    for (name, recording, shares) in &inputs {
        for &share in shares {
            for variant in Variant::ALL.into_iter().filter(|variant| only.is_none_or(|only| only == *variant)) {
                let settings = Settings { variant, ..Settings::new(Capacity::share(share)) };
                let encode = || recording.encode(Encoder::new(recording.schema.clone(), &settings).unwrap()).unwrap();
                let (encoding, (wire, report)) = million_rows_a_second(recording.len(), encode);
                let (decoding, rows) = million_rows_a_second(recording.len(), || {
                    let mut decoder = Decoder::new(wire.as_slice()).unwrap();
                    std::iter::from_fn(|| decoder.next_row().unwrap().map(drop)).count()
                });
                assert_eq!(rows, recording.len());
                println!(
                    "| {name} | {:.0}% | {variant} | {:.2}% | {:.1}% | {} of {} | {:.5} | {encoding:.1} | {decoding:.1} |",
                    100.0 * share,
                    100.0 * wire.len() as f64 / report.raw_bytes as f64,
                    100.0 * report.fullest_window,
                    report.recoded_windows,
                    report.windows,
                    report.error,
                );
            }
        }
    }
}
