//! Hourly weather at New York's three airports in 2013, from the nycflights13 data set (CC0).

use breakeven_shed::{Recording, Schema};

const ATTRIBUTES: [&str; 8] = ["temp", "dewp", "humid", "wind_dir", "wind_speed", "precip", "pressure", "visib"];

/// Nothing when `BREAKEVEN_PUBLIC_DATA` is not set.
pub fn read() -> Option<Recording> {
    let folder = std::path::PathBuf::from(std::env::var_os("BREAKEVEN_PUBLIC_DATA")?);
    let mut reader = csv::Reader::from_path(folder.join("streams/nycflights13-weather.csv")).unwrap();
    let header = reader.headers().unwrap().clone();
    let columns = ATTRIBUTES.map(|name| header.iter().position(|column| column == name).unwrap());
    let schema = Schema { stream_column: Some("origin".into()), ..Schema::of(ATTRIBUTES) };
    let mut recording = Recording { schema, ..Recording::default() };
    for record in reader.records().map(Result::unwrap) {
        recording.streams.push(record[0].to_owned());
        recording.values.extend(columns.map(|column| record[column].parse().unwrap_or(f64::NAN)));
    }
    Some(recording)
}
