use breakeven_tables::{Format, Table};
use polars::prelude::{DataFrame, Int64Chunked, IntoColumn, NewChunkedArray, ParquetWriter, TimeUnit};

#[test]
fn every_format_gives_back_what_was_written() {
    let texts = [Some("=1+1"), Some("'=quoted"), Some("a,\"b\"\nc"), None, Some("-5")];
    let numbers = [Some(0.1), Some(1e-300), None, Some(-2.0), Some(1.234)];
    let integers = [Some(i64::MAX), None, Some(0), Some(-1), Some(7)];
    let table = Table::new().with_texts("@t", texts).with_numbers("n", numbers).with_integers("i", integers);
    for format in [Format::Csv, Format::Parquet, Format::JsonLines] {
        let mut bytes = Vec::new();
        table.write_followed_by(&mut [table.clone()].into_iter(), format, &mut bytes).unwrap();
        let back = Table::from_bytes(&bytes, "t").unwrap();
        assert_eq!(back.require("@t").unwrap().texts().unwrap(), texts.repeat(2));
        assert_eq!(back.require("n").unwrap().numbers().unwrap(), numbers.repeat(2));
        assert_eq!(back.require("i").unwrap().integers().unwrap(), integers.repeat(2));
    }
}

#[test]
fn csv_cannot_start_a_formula() {
    let table =
        Table::new().with_texts("=name", ["=a", "+b", "-c", "@d", " =e", "-1.5", "f=g", "＝h", "\n=i"].map(Some));
    assert_eq!(
        table.to_bytes(Format::Csv).unwrap(),
        "'=name\n'=a\n'+b\n'-c\n'@d\n' =e\n-1.5\nf=g\n'＝h\n\"'\n=i\"\n".as_bytes()
    );
}

#[test]
fn a_lone_column_keeps_its_empty_cells() {
    let numbers = [None, Some(1.5), None];
    let bytes = Table::new().with_numbers("n", numbers).to_bytes(Format::Csv).unwrap();
    assert_eq!(Table::from_bytes(&bytes, "t").unwrap().require("n").unwrap().numbers().unwrap(), numbers);
}

#[test]
fn typed_times_are_read_from_parquet() {
    let times = Int64Chunked::from_iter_options("t".into(), [Some(1_710_338_700_123), None].into_iter());
    let column = times.into_datetime(TimeUnit::Milliseconds, None).into_column();
    let mut bytes = Vec::new();
    ParquetWriter::new(&mut bytes).finish(&mut DataFrame::new(2, vec![column]).unwrap()).unwrap();
    let table = Table::from_bytes(&bytes, "t").unwrap();
    let column = table.require("t").unwrap();
    assert!(column.holds_times() && !column.holds_numbers());
    assert_eq!(column.timestamps(), Ok(vec![Some(1_710_338_700_123_000_000), None]));
}

#[test]
fn a_failed_write_keeps_its_cause() {
    let table = Table::new().with_integers("i", (0..100).map(Some));
    for format in [Format::Csv, Format::JsonLines] {
        let error = table.write(format, &mut &mut [0; 10][..]).unwrap_err();
        assert_eq!(error.kind(), std::io::ErrorKind::WriteZero, "{format:?}");
    }
}
